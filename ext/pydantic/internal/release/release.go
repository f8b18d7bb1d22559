// Package release knows which release of pydantic-core an interpreter has installed, for the few things that differ between them.
package release

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

import "github.com/subpy/subpy/internal/engine/object"

// The second numbers of the core's versions that go with each release of pydantic.
const (
	Pydantic212 = 41
	Pydantic213 = 46
)

//py:state
type state struct{ minor int }

var stateKey = object.NewStateKey[state]()

// Set records the second number of the core's version.
func Set(t *object.Thread, minor int) { stateKey.Get(t).minor = minor }

// Is212 reports whether the core is that of pydantic 2.12.
func Is212(t *object.Thread) bool { return stateKey.Get(t).minor == Pydantic212 }
