package contextvars

import (
	"math/bits"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// digitBits is how much of a variable's serial number each level of the trie uses, from the low end.
const digitBits = 5

// A node is part of a trie from variables to values. Contexts share nodes, so a change copies the path
// to its variable and leaves the rest. It is an object so that the heap walk counts it once. nil is empty.
//
//py:type _contextvars.context_node
type node struct {
	object.Header
	digits  uint32 // a bit for each digit that has an entry
	entries []entry
}

// An entry holds a variable and its value, or else the node below.
type entry struct {
	variable *Variable
	value    object.Value
}

func (e entry) below() *node { return object.Unchecked[node](e.value) }

// place returns the bit for a variable's digit, and where its entry is or belongs.
func (n *node) place(v *Variable, shift uint) (bit uint32, index int) {
	bit = 1 << (v.serial >> shift % (1 << digitBits))
	return bit, bits.OnesCount32(n.digits & (bit - 1))
}

// get returns the value of a variable, or null.
func (n *node) get(v *Variable) object.Value {
	for shift := uint(0); n != nil; shift += digitBits {
		bit, index := n.place(v, shift)
		if n.digits&bit == 0 {
			break
		}
		e := n.entries[index]
		if e.variable == v {
			return e.value
		} else if e.variable != nil {
			break
		}
		n = e.below()
	}
	return object.Null
}

func (n *node) clone(t *object.Thread) *node {
	c := &node{Header: t.Header(nodeType)}
	if n != nil {
		c.digits, c.entries = n.digits, slices.Clone(n.entries)
	}
	t.Charge(object.SliceSize(c.entries))
	return c
}

// put gives a variable a value, or with null removes one that it has. Nothing may share n itself.
func (n *node) put(t *object.Thread, v *Variable, value object.Value, shift uint) {
	bit, index := n.place(v, shift)
	if n.digits&bit == 0 {
		n.digits, n.entries = n.digits|bit, slices.Insert(n.entries, index, entry{v, value})
		t.Charge(object.SizeOf(&entry{}))
		return
	}
	e := &n.entries[index]
	if e.variable == v {
		e.value = value
	} else {
		below := e.split(t, shift+digitBits)
		below.put(t, v, value, shift+digitBits)
		if *e = (entry{}); len(below.entries) > 0 {
			e.value = below.Value()
		}
	}
	if e.value.IsNull() {
		n.digits, n.entries = n.digits&^bit, slices.Delete(n.entries, index, index+1)
	}
}

// split returns a new node, for the next level, with all that e holds.
func (e entry) split(t *object.Thread, shift uint) *node {
	if e.variable == nil {
		return e.below().clone(t)
	}
	n := &node{Header: t.Header(nodeType)}
	n.put(t, e.variable, e.value, shift)
	return n
}

// A traversal steps through a trie that does not change.
type traversal struct {
	current *node
	index   int
	later   []*node
}

// next returns an entry with a variable, unless there are no more.
func (r *traversal) next() entry {
	for {
		switch last := len(r.later) - 1; {
		case r.current != nil && r.index < len(r.current.entries):
			e := r.current.entries[r.index]
			if r.index++; e.variable != nil {
				return e
			}
			r.later = append(r.later, e.below())
		case last < 0:
			return entry{}
		default:
			r.current, r.index, r.later = r.later[last], 0, r.later[:last]
		}
	}
}
