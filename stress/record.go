package stress

import (
	"slices"

	"github.com/subpy/subpy/importlock"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/tools/schedule"
)

// A spot is a place where a thread can be pre-empted, in terms that hold from run to run.
type spot struct {
	what, module string // the step, and the module that it is about or else the one whose body is running
	file         string
	firstLine    int
	offset       int
}

// describe says what a thread is about to do at a step of an import, and nothing for any other.
func (s spot) describe() string {
	switch s.what {
	case "acquire module lock":
		return "take the lock of module '" + s.module + "'"
	case "release module lock":
		return "release the lock of module '" + s.module + "'"
	case "list module":
		return "put '" + s.module + "' in sys.modules"
	case "run module":
		return "run the body of '" + s.module + "'"
	case "finish module", "bind submodule":
		return "finish importing '" + s.module + "'"
	}
	return ""
}

// A visit is one arrival at a spot, counting from 1.
type visit struct {
	spot
	nth int
}

// A gap is the time between two steps of a thread. Either may be zero.
type gap struct{ before, after visit }

// A variable is a global, an attribute, a lock, or if it has no name the contents of a container.
type variable struct {
	owner object.Value
	name  string
	lock  any
}

// A touch is a thread's first access of one kind to a variable, at one instruction, in one turn.
type touch struct {
	thread *threadState
	within string // the module whose body is running
	turn   int
	order  int // among all touches
	code   *vm.Code
	offset int
	gap    *gap

	writes, removes bool
	imported        string // the module, if the import system made it
}

// A history is what has happened to a variable.
type history struct {
	variable
	label   string // such as "formats._tried"; empty if the code has not named it
	touches []touch

	isUsersLock bool // code under test takes it itself
}

// A recording notes what the threads of a run touch.
type recording struct {
	histories map[variable]*history
	ordered   []*history
	visits    map[spot]int
	pauses    []pause
	turn      int // counts the times that a thread has stopped running
	touches   int

	modules, path object.Value // of sys
}

// A pause is a thread's stack as it stopped running.
type pause struct {
	thread *threadState
	turn   int
	codes  []*vm.Code
	stack  []Location
}

// spotOf returns where a thread is.
func (r *run) spotOf(p *schedule.Point) spot {
	switch on := p.On.(type) {
	case *importlock.ModuleLock:
		return spot{what: p.What, module: on.Name()}
	case object.Value:
		return spot{what: p.What, module: moduleName(on)}
	}
	s := spot{what: p.What}
	if state := r.state(p.Current.Thread); state != nil {
		s.module = state.within()
	}
	if f := vm.PeekFrame(python(p.Current.Thread), 0); f != nil {
		s.file, s.firstLine, s.offset = f.Code().Filename.Text(), f.Code().FirstLine(), f.Offset()
	}
	return s
}

// Choose implements [schedule.Policy] for a run that is recorded.
func (r *run) Choose(p *schedule.Point) *schedule.Thread {
	r.hasOwnThreads = r.hasOwnThreads || p.What == "after start"
	if state := r.state(p.Current.Thread); state != nil {
		s := r.spotOf(p)
		r.recording.visits[s]++
		if state.last = (visit{s, r.recording.visits[s]}); state.gap != nil {
			state.gap.after, state.gap = state.last, nil
		}
		if m := r.graph.byName[state.within()]; m != nil {
			m.size.Count(p)
		}
		if r.isTraced {
			r.noteGate(p, state)
		}
	}
	return r.policy.Choose(p)
}

// aim returns what tells an aimed policy that a run has come to each of some visits in turn.
func (r *run) aim(targets []visit) func(*schedule.Point) bool {
	arrivals := make([]int, len(targets))
	next := 0
	return func(p *schedule.Point) (isTarget bool) {
		for i := next; i < len(targets); i++ {
			if p.What == targets[i].what && r.spotOf(p) == targets[i].spot {
				arrivals[i]++
				isTarget = isTarget || i == next && arrivals[i] >= targets[i].nth && p.IsContested()
			}
		}
		if isTarget {
			next++
		}
		return isTarget
	}
}

// Follows implements [vm.Spy].
func (r *run) Follows(code *vm.Code) bool {
	follows, isKnown := r.followed[code.Filename]
	if !isKnown {
		follows = r.program.isTestedFile(code.Filename.Text())
		r.followed[code.Filename] = follows
	}
	return follows
}

// WantsAccesses implements [vm.Spy]. Nothing races with a script before it has a thread.
func (r *run) WantsAccesses() bool { return r.isRecorded && (len(r.entries) > 0 || r.hasOwnThreads) }

func isContainer(v object.Value) bool {
	return !v.IsNull() && (v.IsA(object.DictType) || v.IsA(object.ListType) || v.IsA(object.SetType) || v.TypeName() == "collections.deque")
}

// The methods that change a container.
var (
	adders   = []string{"add", "append", "appendleft", "extend", "extendleft", "insert", "move_to_end", "reverse", "setdefault", "sort", "update"}
	removers = []string{"clear", "discard", "pop", "popitem", "popleft", "remove"}
)

// Access implements [vm.Spy].
func (r *run) Access(t *object.Thread, f *vm.Frame, a vm.Access) {
	state := r.state(t.Sched)
	if state == nil || a.Owner.IsShared() {
		return
	}
	made := touch{code: f.Code(), offset: f.Offset(), writes: a.Writes, removes: a.Removes}
	if a.Name == nil {
		r.touch(state, variable{owner: a.Owner}, made)
		return
	}
	name, owner, value := a.Name.Text(), a.Owner, object.Null
	switch {
	case !a.IsGlobal && isContainer(owner) && !a.Writes:
		made.removes = slices.Contains(removers, name)
		made.writes = made.removes || slices.Contains(adders, name)
		r.touch(state, variable{owner: owner}, made)
		return
	case owner.IsA(object.ModuleType):
		owner, a.IsGlobal = owner.AttrDict().Value(), true
	}
	switch cell, isCell := object.AsCell(owner); {
	case a.IsGlobal:
		value = object.Unchecked[object.Dict](owner).GetStr(a.Name)
	case isCell:
		value = cell.Contents
	case owner.IsA(object.TypeType):
		value = object.Unchecked[object.Type](owner).Lookup(a.Name)
	case owner.Type().Has(object.FlagDict):
		if value = owner.OwnAttr(a.Name); value.IsNull() && !a.Writes { // it is the class's, unless another thread sets it
			r.touch(state, variable{owner: owner.Type().Value(), name: name}, made)
			value = owner.Type().Lookup(a.Name)
		}
	}
	label := func() string { return labelOf(t, owner, name, a.IsGlobal) }
	// What a body does to its own globals comes before any importer sees them.
	if !a.IsAtTop || r.hasOwnThreads {
		if h := r.touch(state, variable{owner: owner, name: name}, made); h.label == "" && a.Writes {
			h.label = label()
		}
	}
	if !a.Writes && isContainer(value) {
		if h := r.touch(state, variable{owner: value}, made); h.label == "" {
			h.label = label()
		}
	}
}

func labelOf(t *object.Thread, owner object.Value, name string, isGlobal bool) string {
	switch class, isClass := object.AsType(owner); {
	case isGlobal:
		if module := moduleName(object.Unchecked[object.Dict](owner).GetStr(t.InternText("__name__")).Or(object.None)); module != "__main__" {
			return module + "." + name
		}
	case isClass:
		return class.QualName() + "." + name
	case !owner.Is(object.CellType):
		return owner.Type().QualName() + "." + name
	}
	return name
}

// touch adds to the history of a variable, which it keeps short.
func (r *run) touch(state *threadState, v variable, made touch) *history {
	const mostAlike, mostInAll = 4, 96
	rec := r.recording
	h := rec.histories[v]
	if h == nil {
		h = &history{variable: v}
		rec.histories[v], rec.ordered = h, append(rec.ordered, h)
	}
	rec.touches++
	made.thread, made.within, made.turn, made.order = state, state.within(), rec.turn, rec.touches
	alike := 0
	for i := len(h.touches) - 1; i >= 0 && h.touches[i].turn == made.turn && h.touches[i].within == made.within; i-- {
		if old := &h.touches[i]; old.writes == made.writes && old.removes == made.removes {
			if alike++; alike == mostAlike || old.code == made.code && old.offset == made.offset {
				old.order = made.order
				return h
			}
		}
	}
	if state.gap == nil {
		state.gap = &gap{before: state.last}
	}
	if made.gap = state.gap; len(h.touches) == mostInAll { // the first are for planning, and the last for explaining
		h.touches = slices.Delete(h.touches, mostInAll/2, mostInAll/2+1)
	}
	h.touches = append(h.touches, made)
	return h
}

// touchHere is touch for native code, which is placed at the user's line that called it.
func (r *run) touchHere(t *object.Thread, state *threadState, v variable, made touch) {
	if !r.WantsAccesses() {
		return
	}
	for depth := 0; made.code == nil && vm.PeekFrame(t, depth) != nil; depth++ {
		if f := vm.PeekFrame(t, depth); r.Follows(f.Code()) {
			made.code, made.offset = f.Code(), f.Offset()
		}
	}
	if h, f := r.touch(state, v, made), vm.PeekFrame(t, 0); v.lock != nil && f != nil && r.Follows(f.Code()) {
		h.isUsersLock = true
	}
}

// recordImport notes that the import system has searched sys.path for a module, and now lists it.
func (r *run) recordImport(t *object.Thread, state *threadState, name string) {
	rec := r.recording
	rec.modules, rec.path = t.Interp.Modules.Value(), t.Interp.Sys.Get(t.InternText("path")).Or(object.None)
	r.touchHere(t, state, variable{owner: rec.modules}, touch{writes: true, imported: name})
	if parentOf(name) == "" {
		r.touchHere(t, state, variable{owner: rec.path}, touch{imported: name})
	}
}

func (r *run) recordPause(t *schedule.Thread, state *threadState) {
	rec := r.recording
	if r.isTraced {
		p := pause{thread: state, turn: rec.turn, stack: r.stack(t.Thread)}
		for depth := range p.stack {
			p.codes = append(p.codes, vm.PeekFrame(python(t.Thread), depth).Code())
		}
		rec.pauses = append(rec.pauses, p)
	}
	rec.turn++
}
