package wasi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
)

func TestErrorsHaveTheNumbersOfTheSpecification(t *testing.T) {
	for err, want := range map[syscall.Errno]uint32{
		syscall.E2BIG: 1, syscall.EBADF: 8, syscall.ENOENT: 44, syscall.EOPNOTSUPP: 58, syscall.EXDEV: 75,
		errNotCapable: 76, syscall.ENOTBLK: 29,
	} {
		if got := must(answer(err)); got != want {
			t.Errorf("%v is %d, want %d", err, got, want)
		}
	}
}

func TestOutputFollowsWhatPythonHasBuffered(t *testing.T) {
	var out strings.Builder
	write := func(g *guest) { g.do("fd_write", 1, []string{"gue", "st "}, result) }
	run(t, interp.Config{Stdout: &out}, `
print('one', end=' ')
play()
sys.stdout = open(1, 'w', closefd=False)
print('two', end=' ')
play()`, write, write)
	if out.String() != "one guest two guest " {
		t.Errorf("the output is %q", &out)
	}
}

func TestOutputGoesToTheCallAndIsLimited(t *testing.T) {
	var out strings.Builder
	ctx := interp.WithOutput(t.Context(), io.Discard, &out)
	err := attempt(ctx, t, interp.Config{Limits: interp.Limits{Output: 4}}, "play()", func(g *guest) error {
		g.fails(syscall.EDQUOT, "fd_write", 2, []string{"too long"}, result)
		return nil
	})
	if limit, ok := errors.AsType[*interp.LimitError](err); !ok || limit.Limit != "Output" || out.String() != "too " {
		t.Errorf("got %q, %v", &out, err)
	}
}

func (g *guest) strings(kind string) (items []string) {
	count := g.do(kind+"_sizes_get", result, 4)
	text := bytes.Repeat([]byte{'?'}, int(le.Uint32(g.Memory[4:])))
	start := g.store(text)
	g.do(kind+"_get", result, start)
	for i := range count {
		item, _, _ := bytes.Cut(g.Memory[le.Uint32(g.Memory[4*i:]):start+len(text)], []byte{0})
		items = append(items, string(item))
	}
	return items
}

func TestArgumentsAndEnvironmentAreTheCurrentOnes(t *testing.T) {
	source := "sys.argv = ['é', '']\nposix.putenv('B', '2')\nposix.chdir('/tmp')\nplay()"
	run(t, interp.Config{Env: []string{"PWD=/stale", "A=1"}}, source, func(g *guest) {
		g.same(g.strings("args"), []string{"é", ""})
		g.same(g.strings("environ"), []string{"A=1", "B=2", "PWD=/tmp"})
	})
}

func TestClocksAreThoseOfPython(t *testing.T) {
	run(t, interp.Config{}, "play()", func(g *guest) {
		module := must(g.Thread.Import("time"))
		for id, name := range []string{"time_ns", "monotonic_ns", "process_time_ns", "thread_time_ns"} {
			read := func() uint64 {
				return uint64(must(g.Thread.CallMethod(module, object.Unchecked[object.Str](g.Thread.Text(name)))).SmallInt())
			}
			before := read()
			g.do("clock_time_get", id, 0, result)
			g.same(slices.IsSorted([]uint64{before, g.field(result), read()}), true)
			g.same(g.do("clock_res_get", id, result), 1)
		}
		g.fails(syscall.EINVAL, "clock_time_get", 4, 0, result)
	})
}

func TestRandomBytesFillTheBufferAlone(t *testing.T) {
	run(t, interp.Config{}, "play()", func(g *guest) {
		g.do("random_get", 8, chunk+8)
		g.same([]bool{g.field(0) == 0, g.field(8) == 0, g.field(chunk+8) == 0, g.field(chunk+16) == 0}, []bool{true, false, false, true})
	})
}

func subscriptionOf(userdata, kind, subject, timeout, flags uint64) (record []byte) {
	for _, field := range []uint64{userdata, kind, subject, timeout, 0, flags} {
		record = le.AppendUint64(record, field)
	}
	return record
}

// poll returns the userdata of each event, with its errno.
func (g *guest) poll(subscriptions ...[]byte) map[uint64]syscall.Errno {
	events := map[uint64]syscall.Errno{}
	for i := range g.do("poll_oneoff", g.store(slices.Concat(subscriptions...)), 8, len(subscriptions), result) {
		events[g.field(8+i*eventSize)] = errnos[le.Uint16(g.Memory[16+i*eventSize:])]
	}
	return events
}

func TestPollReportsOnlyWhatHasHappened(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	type events = map[uint64]syscall.Errno
	never, input := subscriptionOf(1, eventClock, clockMonotonic, math.MaxUint64, 0), subscriptionOf(2, eventRead, 0, 0, 0)
	run(t, interp.Config{Stdin: r}, "play()", func(g *guest) {
		g.same(g.poll(never, input, subscriptionOf(3, eventClock, clockMonotonic, 1000, 0)), events{3: 0})
		g.same(g.poll(never, subscriptionOf(4, eventClock, clockRealtime, 1e18, 1)), events{4: 0})
		g.same(g.poll(never, subscriptionOf(5, eventWrite, 9, 0, 0)), events{5: syscall.EBADF})
		must(w.WriteString("typed"))
		g.same(g.poll(never, input), events{2: 0})
		g.same(g.read(0), "typed")
		g.fails(syscall.EINVAL, "poll_oneoff", 0, 0, 0, result)
	})
}

func TestStopUnwindsASleepingGuest(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	err := attempt(ctx, t, interp.Config{}, "play()", func(g *guest) error {
		go cancel(syscall.EPIPE) // which must not pass for the guest's own error
		_, err := g.try("poll_oneoff", g.store(subscriptionOf(0, eventClock, clockMonotonic, math.MaxUint64, 0)), 8, 1, result)
		g.same(err != nil, true)
		return err
	})
	if !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %v", err)
	}
}

func TestBadPointerHasNoEffect(t *testing.T) {
	run(t, interp.Config{}, "play()\nassert posix.listdir('/tmp') == ['f'] and posix.stat('/tmp/f').st_size == 0", func(g *guest) {
		end, fd := len(g.Memory), g.open("tmp/f", create, readWrite)
		g.fails(syscall.EFAULT, "fd_write", fd, []string{"x"}, end-3)
		g.fails(syscall.EFAULT, "fd_write", fd, 8, 1<<29, result)
		g.fails(syscall.EFAULT, "fd_write", fd, g.store(le.AppendUint64(nil, 2<<32|math.MaxUint32)), 1, result)
		g.fails(syscall.EFAULT, "path_open", preopen, 1, "tmp/g", create, readWrite, 0, 0, end)
	})
}

func TestNoArgumentsMakeAFunctionFailTheHost(t *testing.T) {
	values := []uint64{0, 0, 1, 1, 2, 3, 3, 4, 5, 8, 64, 255, 256, 1 << 31, math.MaxUint32, math.MaxInt64, math.MaxUint64}
	random := rand.New(rand.NewPCG(1, 2))
	run(t, interp.Config{}, "play()", func(g *guest) {
		for _, name := range slices.Sorted(maps.Keys(functions)) {
			for round := range 300 {
				g.State.Close(g.Thread)
				g.State, g.Memory, g.used = new(State), make([]byte, 256), 64
				g.open("tmp/f", create|truncate, readWrite)
				if round%10 == 0 {
					g.Memory = nil
				}
				args := make([]any, len(functions[name].Params))
				for i := range args {
					args[i] = values[random.IntN(len(values))]
				}
				if name == "poll_oneoff" {
					clear(g.Memory) // so that it does not sleep
				}
				if _, err := g.try(name, args...); (err != nil) != (name == "proc_exit") {
					g.Errorf("%s%v: %v", name, args, err)
				}
			}
		}
	})
}
