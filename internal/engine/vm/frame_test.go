package vm_test

import (
	"slices"
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

func TestWalkSeesLiveValuesOfASuspendedFrameAndNoOthers(t *testing.T) {
	for body, isLive := range map[string]bool{
		"x = Sought(); yield":                                           true,
		"print(Sought(), (yield))":                                      true,
		"[Sought(), [Sought(), (yield)]]":                               true,
		"for _ in [Sought()]: del _; yield":                             true,
		"x = Sought(); print(x, x := None, (yield))":                    true,
		"try: raise KeyError(Sought())\n except KeyError: yield":        true,
		"Sought(); yield":                                               false,
		"len([1, Sought()]); yield":                                     false,
		"x = Sought(); del x; yield":                                    false,
		"x = Sought(); x = 1; print(x, (yield))":                        false,
		"(lambda x: 0)(Sought()); yield":                                false,
		"try: raise KeyError(Sought())\n except KeyError: pass\n yield": false,
	} {
		inSession(t, func(s session) {
			if !s.run("class Sought: pass\ndef g():\n " + body + "\nsuspended = g()\nnext(suspended)") {
				return
			}
			isSought := func(v object.Value) bool { return v.Type().Value() == s.global("Sought") }
			if got := slices.ContainsFunc(s.thread.Objects(), isSought); got != isLive {
				s.Errorf("%s: reachable is %v", body, got)
			}
		})
	}
}

func TestStackIsEmptyHoweverCodeEnds(t *testing.T) {
	for _, statement := range []string{
		"recurse()", "next(delegate())", "list(map(fail, [1]))", "Broken()", "fail(1, 2)", "Broken.__new__(Broken).part",
		"for _ in map(fail, delegate_to([1])): pass", "g = delegate_to([1]); next(g); g.throw(KeyError)",
	} {
		inSession(t, func(s session) {
			held, depth := s.thread.Hold(), s.thread.Depth()
			s.run(`
def recurse(): recurse()
def fail(x): raise KeyError
def delegate(): yield from delegate()
def delegate_to(items): yield from (item for item in items)
class Broken:
    def __init__(self): return 1
    part = property(fail)
def attempt():
    ` + statement + `
try: attempt()
except Exception: pass
else: raise AssertionError`)
			if vm.Depth(s.thread) != 0 || s.thread.Hold() != held || s.thread.Depth() != depth || s.thread.Handled() != nil {
				s.Errorf("%s leaves a frame, a held value, a level of recursion or an exception", statement)
			}
		})
	}
}

func TestCallsAndLoopsAllocateNothing(t *testing.T) {
	inSession(t, func(s session) {
		s.run(`
class Point:
    def __init__(self): self.x = 1.5
    def pair(self, n=2): return self.x, n
def work(p=Point(), items=[1, 2]):
    for i in range(10):
        for item in items:
            a, b = p.pair()
            p.x = a * b - item`)
		work := s.global("work")
		if allocations := testing.AllocsPerRun(20, func() { _, _ = s.thread.Call(work) }); allocations > 0 {
			s.Errorf("%v allocations", allocations)
		}
	})
}
