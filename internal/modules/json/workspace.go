package json

import "github.com/subpy/subpy/internal/engine/object"

// Bounds on what a workspace keeps between documents.
const (
	maxRecentKeyLength = 32
	maxSpareItems      = 256
	maxSpareBytes      = 4 << 10
)

// A workspace is an interpreter's reusable memory, without which a small document costs more in
// allocation than in work. Whoever uses a spare takes it away, since hooks can reenter.
//
//py:state
type workspace struct {
	spareList   *object.List `copy:"reset"`
	spareBuffer []byte       `copy:"reset"`
	documents   int
	recentKeys  [256]recentKey // plain strs of a bounded size
}

// A recentKey keeps its place for the rest of the document that last used it.
type recentKey struct {
	key      *object.Str
	document int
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
	if cap(list.Items) <= maxSpareItems {
		clear(list.Items[:cap(list.Items)])
		list.Items, s.spareList = list.Items[:0], list
	}
}

func (s *workspace) takeBuffer() (b []byte) {
	b, s.spareBuffer = s.spareBuffer, nil
	return b
}

func (s *workspace) returnBuffer(b []byte) {
	if cap(b) <= maxSpareBytes {
		s.spareBuffer = b[:0]
	}
}

// recent returns the str for a key, or nil if there is no room for it during this document.
func (s *workspace) recent(t *object.Thread, text string) *object.Str {
	if len(text) > maxRecentKeyLength {
		return nil
	}
	var hash byte
	for i := range len(text) {
		hash = hash*31 + text[i]
	}
	slot := &s.recentKeys[hash]
	if slot.key == nil || slot.key.Text() != text {
		if slot.document == s.documents {
			return nil
		}
		slot.key = t.BuiltStr(object.ViewBytes(text))
	}
	slot.document = s.documents
	return slot.key
}
