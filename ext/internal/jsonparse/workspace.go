package jsonparse

import "github.com/subpy/subpy/internal/engine/object"

// Bounds on what a workspace keeps between documents.
const (
	maxCachedLength = 63
	cacheBits       = 10
	maxSpareItems   = 256
)

// A workspace is an interpreter's reusable memory.
//
//py:state
type workspace struct {
	spareList *object.List  `copy:"reset"` // taken away while in use, since Options.Float can reenter
	strs      []*object.Str `copy:"reset"` // a hash table in which a str has two places
}

var workspaceKey = object.NewStateKey[workspace]()

func (s *workspace) takeList(t *object.Thread) *object.List {
	list := s.spareList
	if s.spareList = nil; list == nil {
		return t.NewList(nil)
	}
	return list
}

func (s *workspace) returnList(list *object.List) {
	if cap(list.Items) > maxSpareItems {
		return
	}
	used := list.Items[:cap(list.Items)]
	for i := 0; i < len(used) && !used[i].IsNull(); i++ {
		used[i] = object.Null
	}
	list.Items, s.spareList = used[:0], list
}

// cached returns a str of length code points, and the same one as last time if it can.
func (s *workspace) cached(t *object.Thread, text string, length int) *object.Str {
	if s.strs == nil {
		s.strs = make([]*object.Str, 1<<cacheBits)
		t.Charge(object.SliceSize(s.strs))
	}
	place := hash(text) >> (64 - cacheBits)
	first, second := &s.strs[place], &s.strs[place^1]
	switch {
	case *first != nil && (*first).Text() == text:
		return *first
	case *second != nil && (*second).Text() == text:
		return *second
	case *first != nil:
		*second = *first
	}
	*first = t.CopyStr(text, length)
	return *first
}

// hash looks only at the ends of text. A collision costs no more than an allocation.
func hash(text string) uint64 {
	const multiplier = 0x9E3779B97F4A7C15
	h := uint64(len(text))
	if len(text) >= 8 {
		h += wordAt(text, 0)*multiplier ^ wordAt(text, len(text)-8)
	} else {
		for i := range len(text) {
			h = h<<8 | uint64(text[i])
		}
	}
	return (h ^ h>>32) * multiplier
}

// ClearCache empties the interpreter's cache of short strings.
func ClearCache(t *object.Thread) { workspaceKey.Get(t).strs = nil }

// CacheUsage counts the strings in the interpreter's cache.
func CacheUsage(t *object.Thread) (count int) {
	for _, s := range workspaceKey.Get(t).strs {
		if s != nil {
			count++
		}
	}
	return count
}
