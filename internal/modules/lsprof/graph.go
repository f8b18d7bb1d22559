package lsprof

import "github.com/subpy/subpy/internal/engine/object"

var (
	entryType    = object.NewStructSequence("_lsprof.profiler_entry", []string{"code", "callcount", "reccallcount", "totaltime", "inlinetime", "calls"}, 6)
	subentryType = object.NewStructSequence("_lsprof.profiler_subentry", []string{"code", "callcount", "reccallcount", "totaltime", "inlinetime"}, 5)
)

// recordSize is about what a function, an edge or an open call takes.
const recordSize = 128

// callGraph has the totals for each function, and for each pair of caller and callee.
type callGraph struct {
	byKey     map[functionKey]*function
	functions []*function // in the order of their first calls
	open      []call
}

type functionKey struct {
	code    object.Value
	builtin *object.FuncDef
}

type function struct {
	tally
	byCallee map[*function]*tally
	callees  []*tally
}

type tally struct {
	label            object.Value // a code object, or the description of a built-in
	calls, recursive int
	total, own       int64
	depth            int // the number of its calls that are open
}

type call struct {
	function         *function
	edge             *tally // nil if it has no caller, or callers are not recorded
	start, inCallees int64
}

// function finds a function, or adds it under a label.
func (g *callGraph) function(t *object.Thread, key functionKey, label object.Value) *function {
	if g.byKey == nil {
		g.byKey = map[functionKey]*function{}
	}
	f := g.byKey[key]
	if f == nil {
		t.Charge(recordSize)
		f = &function{tally: tally{label: label}, byCallee: map[*function]*tally{}}
		g.byKey[key], g.functions = f, append(g.functions, f)
	}
	return f
}

func (f *function) edgeTo(callee *function) *tally {
	edge := f.byCallee[callee]
	if edge == nil {
		edge = &tally{label: callee.label}
		f.byCallee[callee], f.callees = edge, append(f.callees, edge)
	}
	return edge
}

func (g *callGraph) enter(t *object.Thread, f *function, now int64, recordCaller bool) {
	c := call{function: f, start: now}
	f.depth++
	if recordCaller && len(g.open) > 0 {
		c.edge = g.open[len(g.open)-1].function.edgeTo(f)
		c.edge.depth++
	}
	if len(g.open) == cap(g.open) {
		t.Charge(recordSize * len(g.open))
	}
	g.open = append(g.open, c)
}

// leave ends the innermost open call, if there is one.
func (g *callGraph) leave(now int64) {
	last := len(g.open) - 1
	if last < 0 {
		return
	}
	c := g.open[last]
	elapsed := now - c.start
	if g.open = g.open[:last]; last > 0 {
		g.open[last-1].inCallees += elapsed
	}
	c.function.add(elapsed, elapsed-c.inCallees)
	if c.edge != nil {
		c.edge.add(elapsed, elapsed-c.inCallees)
	}
}

// add counts a call. The time of a recursive one is part of the outermost one's.
func (y *tally) add(total, own int64) {
	y.calls++
	y.own += own
	if y.depth--; y.depth == 0 {
		y.total += total
	} else {
		y.recursive++
	}
}

func (y *tally) fields(t *object.Thread, unit float64) []object.Value {
	return []object.Value{y.label, object.Int(y.calls), object.Int(y.recursive), object.Float(float64(y.total) * unit), object.Float(float64(y.own) * unit)}
}

// stats is getstats, for a clock whose tick is unit seconds.
func (g *callGraph) stats(t *object.Thread, unit float64) *object.List {
	entries := t.NewList(nil)
	for _, f := range g.functions {
		if f.calls == 0 {
			continue
		}
		callees := object.None
		if len(f.callees) > 0 {
			list := t.NewList(nil)
			for _, edge := range f.callees {
				list.Append(t, t.NewStructSequence(subentryType, edge.fields(t, unit)...))
			}
			callees = list.Value()
		}
		entries.Append(t, t.NewStructSequence(entryType, append(f.fields(t, unit), callees)...))
	}
	return entries
}

func (g *callGraph) walk(w *object.Walker) {
	w.Charge(object.SliceSize(g.open))
	for _, f := range g.functions {
		w.Value(f.label)
		w.Charge(recordSize * (1 + len(f.callees)))
	}
}

// copied returns a template's copy of a graph that has no open calls.
func (g *callGraph) copied(c *object.Copier) callGraph {
	twins := make(map[*function]*function, len(g.functions))
	twin := callGraph{byKey: make(map[functionKey]*function, len(g.functions))}
	for _, f := range g.functions {
		c.Thread().Charge(recordSize * (1 + len(f.callees)))
		twins[f] = &function{tally: f.tally, byCallee: map[*function]*tally{}}
		twins[f].label = c.Value(f.label)
		twin.functions = append(twin.functions, twins[f])
	}
	for key, f := range g.byKey {
		twin.byKey[functionKey{c.Value(key.code), key.builtin}] = twins[f]
		callees := make(map[*tally]*function, len(f.callees))
		for callee, edge := range f.byCallee {
			callees[edge] = twins[callee]
		}
		for _, edge := range f.callees {
			own := twins[f].edgeTo(callees[edge])
			*own = *edge
			own.label = callees[edge].label
		}
	}
	return twin
}
