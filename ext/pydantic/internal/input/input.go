// Package input says where a value came from and how strictly it is to be validated. It is all that a leaf, the validator
// of a type with no parts, knows of a validation.
package input

import (
	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Kind is the source of an input.
type Kind uint8

// The kinds of input.
const (
	Python Kind = iota
	// JSON is what the parser made: None, or exactly a bool, int, float, str, list or dict.
	JSON
	// Strings is a str or a dict given to validate_strings, or the key of a JSON object. Even strict validation parses it.
	Strings
)

// KindNames are what Python code calls the kinds.
var KindNames = [...]string{Python: "python", JSON: "json", Strings: "string"}

// Exactness says how well an input matched. A smart union takes the best match.
type Exactness uint8

// The degrees of exactness.
const (
	Lax    Exactness = iota // only lax mode accepts it
	Strict                  // strict mode accepts it too
	Exact                   // it has the very type
)

// A Mode is the part of a validation's state that every validator uses.
type Mode struct {
	T         *object.Thread
	Table     *schema.Table // of the plan that is running
	Kind      Kind          // of the value in hand
	Source    Kind          // of the whole call; a function may since have made Python objects of it
	Strict    schema.Flag   // the caller's choice, which overrides the schema's
	Exactness Exactness
}

// IsStrict reports whether to be strict, given the schema's own setting.
func (m *Mode) IsStrict(own bool) bool { return m.Strict.Or(own) }

// IsJSONKey reports whether the value in hand is the key of a JSON object.
func (m *Mode) IsJSONKey() bool { return m.Kind == Strings && m.Source == JSON }

// Floor records that the match is no better than e.
func (m *Mode) Floor(e Exactness) { m.Exactness = min(m.Exactness, e) }

// A Leaf is the immutable plan for a type that has no parts.
type Leaf interface {
	// Validate converts v, which the caller holds. It rejects v with an error from package failure.
	Validate(m *Mode, v object.Value) (object.Value, error)
	// Name is the title of its errors, and their place in a union.
	Name() string
	// Outline is its part of a repr.
	Outline() outline.Outline
}
