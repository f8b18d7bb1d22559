package wasi

import (
	"context"
	"errors"
	"reflect"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// A guest calls the functions as a module would. Python gives it the turn by calling guest.play().
type guest struct {
	Guest
	*testing.T
	used int // of the memory
}

type scriptKey struct{}

func init() {
	play := func(t *object.Thread, _ object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.None, t.Sched.CallerContext().Value(scriptKey{}).(func(*object.Thread) error)(t)
	}
	modules.Register(modules.Extension{Module: &object.ModuleDef{Name: "guest", Functions: []object.FuncDef{{Name: "play", Call: play}}}})
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// attempt runs source with a scratch folder /tmp and a read-only /data. Each call of play() runs the next step.
func attempt(ctx context.Context, t *testing.T, c interp.Config, source string, steps ...func(*guest) error) error {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	c.Mounts = append(c.Mounts,
		interp.Mount{At: "/tmp", FS: interp.NewScratch(1 << 20), Writable: true},
		interp.Mount{At: "/data", FS: fstest.MapFS{"a.txt": {Data: []byte("granted")}}})
	g := &guest{Guest: Guest{State: new(State), Memory: make([]byte, 4<<20)}, T: t, used: 1 << 10}
	ctx = context.WithValue(ctx, scriptKey{}, func(thread *object.Thread) error {
		step := steps[0]
		g.Thread, steps = thread, steps[1:]
		return step(g)
	})
	return must(rt.NewInterpreter(t.Context(), c)).Exec(ctx, "import posix, sys\nfrom guest import play\n"+source)
}

func run(t *testing.T, c interp.Config, source string, steps ...func(*guest)) {
	t.Helper()
	played := 0
	step := func(g *guest) error { played++; steps[played-1](g); return nil }
	all := make([]func(*guest) error, len(steps))
	for i := range all {
		all[i] = step
	}
	if err := attempt(t.Context(), t, c, source, all...); err != nil || played != len(steps) {
		t.Fatalf("after %d steps: %v", played, err)
	}
}

// result is where the tests have results stored.
const result = 0

// preopen is the descriptor of "/".
const preopen = 3

func (g *guest) store(data []byte) int {
	g.used += copy(g.Memory[g.used:], data)
	return g.used - len(data)
}

// try calls a function. A string stands for its address and length, and a []string for an array of iovecs.
func (g *guest) try(name string, args ...any) (syscall.Errno, error) {
	var words []uint64
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			words = append(words, uint64(g.store([]byte(arg))), uint64(len(arg)))
		case []string:
			var iovecs []byte
			for _, s := range arg {
				iovecs = le.AppendUint32(le.AppendUint32(iovecs, uint32(g.store([]byte(s)))), uint32(len(s)))
			}
			words = append(words, uint64(g.store(iovecs)), uint64(len(arg)))
		default:
			words = append(words, reflect.ValueOf(arg).Convert(reflect.TypeFor[uint64]()).Uint())
		}
	}
	if len(words) != len(Lookup(name).Params) {
		return 0, errors.New("wrong number of arguments")
	}
	errno, err := Lookup(name).Call(&g.Guest, words)
	return errnos[errno], err
}

func (g *guest) fails(want syscall.Errno, name string, args ...any) {
	g.Helper()
	if got, err := g.try(name, args...); got != want || err != nil {
		g.Errorf("%s%.40v = %v, %v; want %v", name, args, got, err, want)
	}
}

// do calls a function that must succeed, and returns the first four bytes of its result.
func (g *guest) do(name string, args ...any) int {
	g.Helper()
	g.fails(0, name, args...)
	return int(le.Uint32(g.Memory[result:]))
}

func (g *guest) field(offset int) uint64 { return le.Uint64(g.Memory[offset:]) }

// The bits of an oflags, and the first of an fdflags.
const (
	create, directory, exclusive, truncate = 1, 2, 4, 8
	appending                              = 1
)

func (g *guest) open(name string, flags int, own rights) int {
	g.Helper()
	return g.do("path_open", preopen, 1, name, flags, own, 0, 0, result)
}

func (g *guest) cannotOpen(want syscall.Errno, name string, flags int, own rights) {
	g.Helper()
	g.fails(want, "path_open", preopen, 1, name, flags, own, 0, 0, result)
}

// read reads into two buffers that lie side by side. With an offset it is fd_pread.
func (g *guest) read(fd int, offset ...any) string {
	g.Helper()
	name, start := "fd_read", g.used
	if offset != nil {
		name = "fd_pread"
	}
	args := append([]any{fd, []string{"...", "", "................"}}, offset...)
	return string(g.Memory[start:][:g.do(name, append(args, result)...)])
}

func (g *guest) same(got, want any) {
	g.Helper()
	if !reflect.DeepEqual(got, want) {
		g.Errorf("got %#v, want %#v", got, want)
	}
}
