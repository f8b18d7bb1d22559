// Package elementtree is the module _elementtree, the native core of xml.etree.ElementTree.
package elementtree

import (
	"hash/maphash"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _elementtree.
var Module = &object.ModuleDef{
	Name:      "_elementtree",
	Doc:       "Trees of XML elements, and a parser that builds them.",
	Functions: functions,
	Types:     []*object.Type{elementType, builderType, parserType, parseError},
}

//py:exception xml.etree.ElementTree.ParseError var=parseError base=object.SyntaxError

// factories make the elements that stand for comments and processing instructions. Either may be absent.
type factories struct{ comment, instruction object.Value }

//py:state
type state struct {
	factories factories
	recent    [512]*object.Str // by the hash of their text
}

var (
	stateKey = object.NewStateKey[state]()
	seed     = maphash.MakeSeed()
)

const (
	maxRecentSize = 256
	usualDepth    = 4 // of a tree, by which stacks grow at least
)

// share returns a str for text that is likely to come again, such as a tag, and mostly the same one.
// Unlike interning, it keeps a bounded amount however many names a document has.
func (s *state) share(t *object.Thread, text string) *object.Str {
	if len(text) > maxRecentSize {
		return t.NewStr(text)
	}
	slot := &s.recent[maphash.String(seed, text)%uint64(len(s.recent))]
	if *slot == nil || (*slot).Text() != text {
		*slot = t.NewStr(text)
	}
	return *slot
}

//py:function _set_factories(comment_factory, pi_factory, /)
//py:doc Set the default factories of TreeBuilder, and return the former ones.
func setFactories(t *object.Thread, comment, instruction object.Value) (object.Value, error) {
	switch {
	case !comment.IsNone() && !comment.IsCallable():
		return object.Null, t.TypeErrorf("Comment factory must be callable, not %s", comment.TypeName())
	case !instruction.IsNone() && !instruction.IsCallable():
		return object.Null, t.TypeErrorf("PI factory must be callable, not %s", instruction.TypeName())
	}
	s := stateKey.Get(t)
	former := t.Pack(s.factories.comment.Or(object.None), s.factories.instruction.Or(object.None))
	s.factories = factories{comment, instruction}
	return former, nil
}
