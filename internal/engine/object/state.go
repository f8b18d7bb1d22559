package object

// A State is what a native module keeps for one interpreter, or one thread. Its type is marked //py:state.
type State interface {
	Walkable
	Relinkable
}

type statePointer[T any] interface {
	*T
	State
}

// StateKey finds a native module's state of type T in any interpreter.
type StateKey[T any, P statePointer[T]] struct{ index int }

// stateCloners has a function for each StateKey. It is written only during package initialisation.
var stateCloners []func(State) State

// NewStateKey reserves a place for a T in every interpreter. Call it during package initialisation.
func NewStateKey[T any, P statePointer[T]]() StateKey[T, P] {
	stateCloners = append(stateCloners, func(s State) State { return P(new(*(*T)(s.(P)))) })
	return StateKey[T, P]{len(stateCloners) - 1}
}

func cloneStates(states []State) []State {
	if states == nil {
		return nil
	}
	clones := make([]State, len(states))
	for i, state := range states {
		if state != nil {
			clones[i] = stateCloners[i](state)
		}
	}
	return clones
}

func (in *Interp) allStates() []State {
	if in.states == nil {
		in.states = make([]State, len(stateCloners))
	}
	return in.states
}

// Get returns the state of t's interpreter, which starts as a zero T, or as that of its image. It is a root of the heap walk.
func (k StateKey[T, P]) Get(t *Thread) P {
	states := t.Interp.allStates()
	if states[k.index] == nil && t.Interp.origin != nil {
		t.Interp.origin.copyState(k.index)
	}
	return k.in(states)
}

// OfThread is Get for state that each thread has of its own.
func (k StateKey[T, P]) OfThread(t *Thread) P {
	if t.states == nil {
		t.states = make([]State, len(stateCloners))
	}
	return k.in(t.states)
}

// PeekThread is OfThread for a thread that must only be read. It returns nil if that has no such state.
func (k StateKey[T, P]) PeekThread(t *Thread) P {
	if t.states == nil || t.states[k.index] == nil {
		return nil
	}
	return t.states[k.index].(P)
}

func (k StateKey[T, P]) in(states []State) P {
	if states[k.index] == nil {
		states[k.index] = P(new(T))
	}
	return states[k.index].(P)
}
