package core

import (
	"math/bits"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	// digitBits is how much of a hash each level of a trie uses, from the low end. A change copies a node of each
	// level, and wider nodes make that cost more than the levels that they save.
	digitBits = 3
	hashBits  = 64
)

// A trie maps keys to values. Its zero value is empty.
type trie struct {
	root *node
	size int
}

// A node has an entry for each digit that is in use. Below the last digit, it lists the keys that have one hash.
//
//py:type rpds.trie_node
type node struct {
	object.Header
	digits  uint32 // a bit for each digit that has an entry
	isDraft bool   // only one draft has it, and may change it
	entries []entry
}

// A key is a value with its hash.
type key struct {
	object object.Value
	hash   int64
}

// An entry holds a key and its value, or else has the node below as its value.
type entry struct {
	key   key
	value object.Value
}

func hashed(t *object.Thread, v object.Value) (key, error) {
	hash, err := t.Hash(v)
	return key{v, hash}, err
}

// below returns nil if e holds a key.
func (e *entry) below() *node {
	if !e.key.object.IsNull() {
		return nil
	}
	return object.Unchecked[node](e.value)
}

func (n *node) orNull() object.Value {
	if n == nil {
		return object.Null
	}
	return n.Value()
}

// place returns the bit for a hash's digit, and where its entry is or belongs.
func (n *node) place(hash int64, shift int) (bit uint32, index int) {
	bit = 1 << (uint64(hash) >> shift % (1 << digitBits))
	return bit, bits.OnesCount32(n.digits & (bit - 1))
}

// candidates returns entries among which are all that have a hash.
func (n *node) candidates(hash int64) []entry {
	for shift := 0; n != nil; shift += digitBits {
		if shift >= hashBits {
			return n.entries
		}
		bit, index := n.place(hash, shift)
		if n.digits&bit == 0 {
			break
		}
		if n.entries[index].below() == nil {
			return n.entries[index : index+1]
		}
		n = n.entries[index].below()
	}
	return nil
}

// find returns the entry whose key equals k, or nil.
func (tr trie) find(t *object.Thread, k key) (*entry, error) {
	candidates := tr.root.candidates(k.hash)
	for i := range candidates {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		if e := &candidates[i]; e.key.hash == k.hash {
			if isEqual, err := t.Compare(object.OpEq, k.object, e.key.object); err != nil {
				return nil, err
			} else if isEqual {
				return e, nil
			}
		}
	}
	return nil, nil
}

func (tr trie) has(t *object.Thread, k key) (bool, error) {
	e, err := tr.find(t, k)
	return e != nil, err
}

// all ranges over the entries that hold keys.
func (tr trie) all(yield func(*entry) bool) {
	if tr.root != nil {
		tr.root.each(yield)
	}
}

func (n *node) each(yield func(*entry) bool) bool {
	for i := range n.entries {
		e := &n.entries[i]
		if below := e.below(); below == nil && !yield(e) || below != nil && !below.each(yield) {
			return false
		}
	}
	return true
}

// A draft is a trie in the making. It copies a node of its original the first time that it changes that.
type draft struct {
	trie
	held object.Mark // of the root
}

// edit begins a draft, which holds its root until finish.
func (tr trie) edit(t *object.Thread) draft { return draft{tr, t.Hold(tr.root.orNull())} }

func (d *draft) finish(t *object.Thread) trie {
	t.Release(d.held)
	d.root.seal()
	return d.trie
}

func (n *node) seal() {
	if n != nil && n.isDraft {
		n.isDraft = false
		for i := range n.entries {
			n.entries[i].below().seal()
		}
	}
}

// set gives a key a value. The caller holds both.
func (d *draft) set(t *object.Thread, k key, value object.Value) error {
	old, err := d.find(t, k)
	if err != nil {
		return err
	}
	if old == nil {
		d.size++
	}
	d.root = d.root.with(t, entry{k, value}, old, 0)
	t.Rehold(d.held, d.root.orNull())
	return t.Poll()
}

// discard removes a key, and reports whether it was there.
func (d *draft) discard(t *object.Thread, k key) (bool, error) {
	old, err := d.find(t, k)
	if old == nil {
		return false, err
	}
	d.root, d.size = d.root.without(t, old, 0), d.size-1
	t.Rehold(d.held, d.root.orNull())
	return true, t.Poll()
}

// drafted returns n, which may be nil, or a copy of it that may be changed.
func (n *node) drafted(t *object.Thread) *node {
	if n != nil && n.isDraft {
		return n
	}
	twin := &node{Header: t.Header(nodeType), isDraft: true}
	if n != nil {
		twin.digits, twin.entries = n.digits, append(make([]entry, 0, min(len(n.entries)+1, 1<<digitBits)), n.entries...)
	}
	t.Charge(object.SliceSize(twin.entries))
	return twin
}

func (n *node) insert(t *object.Thread, index int, e entry) {
	before := object.SliceSize(n.entries)
	n.entries = slices.Insert(n.entries, index, e)
	t.Charge(object.SliceSize(n.entries) - before)
}

// with returns n with an entry in the place of old, which is nil if the key is new.
func (n *node) with(t *object.Thread, e entry, old *entry, shift int) *node {
	if n = n.drafted(t); shift >= hashBits {
		if old == nil {
			n.insert(t, len(n.entries), e)
		} else {
			n.entries[slices.Index(n.entries, *old)] = e
		}
		return n
	}
	bit, index := n.place(e.key.hash, shift)
	if n.digits&bit == 0 {
		n.digits |= bit
		n.insert(t, index, e)
		return n
	}
	there := &n.entries[index]
	below := there.below()
	if below == nil && old != nil {
		*there = e
		return n
	} else if below == nil {
		below = below.with(t, *there, nil, shift+digitBits)
	}
	*there = entry{value: below.with(t, e, old, shift+digitBits).Value()}
	return n
}

// without returns n without one of its entries, or nil if that was the last.
func (n *node) without(t *object.Thread, old *entry, shift int) *node {
	n = n.drafted(t)
	bit, index := n.place(old.key.hash, shift)
	if shift >= hashBits {
		index = slices.Index(n.entries, *old)
	}
	if below := n.entries[index].below(); below != nil {
		if below = below.without(t, old, shift+digitBits); below != nil {
			n.entries[index].value = below.Value()
			return n
		}
	}
	if n.digits, n.entries = n.digits&^bit, slices.Delete(n.entries, index, index+1); len(n.entries) == 0 {
		return nil
	}
	return n
}

// with returns the trie with one key set.
func (tr trie) with(t *object.Thread, k key, value object.Value) (trie, error) {
	d := tr.edit(t)
	err := d.set(t, k, value)
	return d.finish(t), err
}

// without returns the trie without a key. If that is required and missing, it raises KeyError.
func (tr trie) without(t *object.Thread, k key, isRequired bool) (trie, error) {
	d := tr.edit(t)
	wasThere, err := d.discard(t, k)
	if err == nil && isRequired && !wasThere {
		err = t.KeyError(k.object)
	}
	return d.finish(t), err
}
