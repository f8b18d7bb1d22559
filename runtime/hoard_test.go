package runtime_test

import (
	_ "embed"
	"math"
	"testing"

	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

//go:embed testdata/hoards.py
var hoards string

// A hoarder keeps the results of the expressions in hoards.py. It collects only when it is told to.
type hoarder struct {
	rt               *runtime.Runtime
	in               *interp.Interpreter
	wholes, remnants []string
}

func newHoarder(t *testing.T) *hoarder {
	h := &hoarder{rt: newRuntime(t)}
	h.in = newInterpreter(t, h.rt, interp.Config{Limits: interp.Limits{Memory: -1}})
	mustExec(t, h.in, hoards)
	cases, err := interp.Eval[[][]string](t.Context(), h.in, "cases()")
	if err != nil {
		t.Fatal(err)
	}
	h.remnants, h.wholes = cases[0], cases[1]
	h.inside(t, func(in *object.Interp) { in.Heap.SetPace(limits.Pace{Bytes: math.MaxInt64 / 2}) })
	return h
}

func (h *hoarder) inside(t *testing.T, f func(*object.Interp)) {
	if err := h.rt.WithThread(t.Context(), h.in.ID(), func(thread *object.Thread) { f(thread.Interp) }); err != nil {
		t.Fatal(err)
	}
}

func (h *hoarder) call(t *testing.T, function string, args ...any) {
	if _, err := interp.Call[any](t.Context(), h.in, "__main__:"+function, args...); err != nil {
		t.Fatal(err)
	}
}

// A growth is what some kept values added to Go's live heap, to the size that a walk finds, and to the charges.
type growth struct{ live, counted, charged int64 }

// grow keeps more and more results, until they are large enough to measure or there are maxRounds.
func (h *hoarder) grow(t *testing.T, expression string, maxRounds int) (g growth) {
	const enough = 512 << 10
	h.call(t, "prepare", expression)
	var counted int64
	h.inside(t, func(in *object.Interp) { counted = in.Heap.Live() })
	live := liveBytes()
	for rounds := 4; g.counted < enough && rounds <= maxRounds; rounds *= 4 {
		h.call(t, "hoard", rounds)
		h.inside(t, func(in *object.Interp) {
			if g.charged = in.Heap.Spent(); g.charged >= enough/2 {
				in.Measure()
				g.counted = in.Heap.Likely() - counted
			}
		})
	}
	mustExec(t, h.in, "gc.collect(); gc.collect()")
	h.inside(t, func(in *object.Interp) { g.counted = in.Heap.Live() - counted })
	g.live = liveBytes() - live
	return g
}

func TestWhatIsKeptIsCountedAndCharged(t *testing.T) {
	if !inCappedProcess(t) {
		return
	}
	const noise = 64 << 10
	h := newHoarder(t)
	for _, expression := range h.remnants {
		t.Run(expression, func(t *testing.T) {
			if g := h.grow(t, expression, 16); g.live > 4*noise { // the inputs took 1 MiB or more
				t.Errorf("Go holds %d KiB more, and a walk finds %d", g.live>>10, g.counted>>10)
			}
		})
	}
	for _, expression := range h.wholes {
		t.Run(expression, func(t *testing.T) {
			g := h.grow(t, expression, 1<<16)
			// A few types count the most that a library could hold for them.
			if g.live > g.counted*3/2+noise || g.counted > g.charged*3/2+noise || g.counted > g.live*4+noise {
				t.Errorf("Go holds %d KiB more, a walk finds %d, and %d were charged", g.live>>10, g.counted>>10, g.charged>>10)
			}
		})
	}
}
