// Package idcache interns identifiers: it maps each name to one canonical
// value, so that equal names can be compared by pointer.
//
// Each interpreter owns a [Table]. Well-known names such as __init__ sit in one
// [Shared] table beneath all of them, and cost a new interpreter nothing.
package idcache

import (
	"iter"
	"maps"
)

// Shared is an immutable set of canonical values. Any goroutine may use it.
type Shared[T any] struct {
	values map[string]T
}

// NewShared returns a table that holds a copy of values.
func NewShared[T any](values map[string]T) *Shared[T] {
	return &Shared[T]{values: maps.Clone(values)}
}

// Lookup returns the canonical value of name. A nil Shared is empty.
func (s *Shared[T]) Lookup(name string) (v T, ok bool) {
	if s != nil {
		v, ok = s.values[name]
	}
	return v, ok
}

// A Table holds the names that one interpreter has interned. The zero value is
// empty and ready to use. It has no lock: one goroutine may use it at a time.
type Table[T any] struct {
	// Shared, if not nil, supplies the well-known names. Set it before first use.
	Shared *Shared[T]

	own     map[string]T
	deleted int // since own was made
}

// Lookup returns the canonical value of name, if it has one.
func (t *Table[T]) Lookup(name string) (T, bool) {
	if v, ok := t.Shared.Lookup(name); ok {
		return v, true
	}
	v, ok := t.own[name]
	return v, ok
}

// Intern returns the canonical value of name, which becomes v if it had none.
func (t *Table[T]) Intern(name string, v T) T {
	if canonical, ok := t.Lookup(name); ok {
		return canonical
	}
	if t.own == nil {
		t.own = make(map[string]T)
	}
	t.own[name] = v
	return v
}

// Delete forgets name. A shared name cannot be forgotten.
func (t *Table[T]) Delete(name string) {
	delete(t.own, name)
	if t.deleted++; t.deleted > len(t.own) { // a map never shrinks
		t.own, t.deleted = maps.Collect(t.All()), 0
	}
}

// Len returns the number of names in t, not counting shared ones.
func (t *Table[T]) Len() int { return len(t.own) }

// All yields the names in t, without the shared ones, in no fixed order.
// The loop may call Delete.
func (t *Table[T]) All() iter.Seq2[string, T] { return maps.All(t.own) }
