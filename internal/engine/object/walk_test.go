package object

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// A graph is a random heap, and a record of its edges to check walks against.
type graph struct {
	nodes []Value
	edges map[Value][]Value
	ended map[Value]int // how often each instance was finalized
}

func (r trial) newGraph() graph {
	t, g := r.thread, graph{edges: map[Value][]Value{}, ended: map[Value]int{}}
	mortal := r.newClass()
	t.Hold(mortal.Value())
	mortal.Slots.Finalize = func(_ *Thread, v Value) error {
		g.ended[v]++
		return nil
	}
	for range 5 + r.IntN(60) {
		kinds := []func() Value{
			func() Value { return t.NewList(nil).Value() },
			func() Value { return t.NewDict().Value() },
			func() Value { return t.NewInstance(mortal) },
		}
		g.nodes = append(g.nodes, kinds[r.IntN(len(kinds))]())
	}
	for i := range r.IntN(2 * len(g.nodes)) {
		from, to := r.pick(g), r.pick(g)
		g.edges[from] = append(g.edges[from], to)
		wrapped := []Value{to, t.Pack(to), t.NewCell(to).Value(), t.NewException(ValueError, to).Value()}[r.IntN(4)]
		switch name := t.NewStr(fmt.Sprint("edge", i)); from.Type() {
		case ListType:
			Unchecked[List](from).Append(t, wrapped)
		case DictType:
			Unchecked[Dict](from).SetStr(t, name, wrapped)
		default:
			t.SetOwnAttr(from, name, wrapped)
		}
	}
	return g
}

func (r trial) pick(g graph) Value { return g.nodes[r.IntN(len(g.nodes))] }

// reach adds to found the nodes that some lead to, themselves included.
func (g graph) reach(found map[Value]bool, from ...Value) map[Value]bool {
	for _, v := range from {
		if !found[v] {
			found[v] = true
			g.reach(found, g.edges[v]...)
		}
	}
	return found
}

func (g graph) among(values []Value) map[Value]bool {
	nodes, found := g.reach(map[Value]bool{}, g.nodes...), map[Value]bool{}
	for _, v := range values {
		if nodes[v] {
			found[v] = true
		}
	}
	return found
}

func TestWalkReachesWhatIsHeldAndNothingElse(t *testing.T) {
	forSeeds(t, func(r trial) {
		g := r.newGraph()
		roots := []Value{r.pick(g), r.pick(g)}
		r.thread.Hold(roots...)
		for range 2 { // the first must leave no marks
			if got, want := g.among(r.thread.Objects()), g.reach(map[Value]bool{}, roots...); !maps.Equal(got, want) {
				r.Fatalf("reached %d nodes, want %d", len(got), len(want))
			}
		}
	})
}

func TestSweepEndsEachUnreachableObjectOnce(t *testing.T) {
	forSeeds(t, func(r trial) {
		thread, g, refs := r.thread, r.newGraph(), map[Value]*WeakRef{}
		for _, v := range g.nodes {
			if v.Type().Has(FlagWeakRef) {
				refs[v] = must(thread.NewWeakRef(v, Null))
				thread.Hold(refs[v].Value())
			}
		}
		root := r.pick(g)
		held := thread.Hold(root)
		for _, alive := range []map[Value]bool{g.reach(map[Value]bool{}, root), nil, nil} {
			must(thread.Sweep(false))
			for v, ref := range refs {
				if isDead := !alive[v]; ref.Target().IsNull() != isDead || (g.ended[v] == 1) != isDead || g.ended[v] > 1 {
					r.Fatalf("an object that is alive: %v was finalized %d times, and its weak reference is %v", alive[v], g.ended[v], ref.Target())
				}
			}
			thread.Release(held)
		}
	})
}

func TestReportedCyclesAreWhatCountingWouldLeave(t *testing.T) {
	forSeeds(t, func(r trial) {
		thread, g, want := r.thread, r.newGraph(), map[Value]bool{}
		held := thread.Hold(g.nodes...)
		var reported []Value
		thread.ReportCycles(func(_ *Thread, garbage []Value) { reported = garbage })
		thread.Release(held)
		must(thread.Sweep(false))
		for _, v := range g.nodes {
			if g.reach(map[Value]bool{}, g.edges[v]...)[v] {
				g.reach(want, v)
			}
		}
		if got := g.among(reported); !maps.Equal(got, want) {
			r.Errorf("reported %d nodes, want %d", len(got), len(want))
		}
	})
}

func TestWalkCountsRoomThatIsNotUsed(t *testing.T) {
	const room = 1 << 16
	thread := newThread()
	for name, c := range map[string]struct {
		value Value
		size  int64
	}{
		"list": {thread.NewList(make([]Value, 0, room)).Value(), room * ValueSize},
		"dict": {thread.NewDictSized(room).Value(), room * 2 * ValueSize},
	} {
		must(thread.Sweep(false))
		before, held := thread.Interp.Heap.Live(), thread.Hold(c.value)
		must(thread.Sweep(false))
		if got := thread.Interp.Heap.Live() - before; got < c.size {
			t.Errorf("an empty %s counts for %d bytes, want at least %d", name, got, c.size)
		}
		thread.Release(held)
	}
}

func TestAuditNamesTheSweepThatMissedAnObject(t *testing.T) {
	for _, isHeld := range []bool{true, false} {
		thread := newThread()
		thread.StartAudit()
		list := thread.NewList(nil).Value()
		if isHeld {
			thread.Hold(list)
		}
		must(thread.Sweep(false))
		must(thread.Sweep(false))
		thread.Hold(list)
		complaint := func() (complaint string) {
			defer func() { complaint, _ = recover().(string) }()
			thread.CheckHolds()
			return ""
		}()
		if named := strings.Contains(complaint, "a list was not held") && strings.Contains(complaint, "walk_test.go"); named == isHeld {
			t.Errorf("with a list that is held: %v, the audit says %q", isHeld, complaint)
		}
	}
}
