package sre

import "math"

type nodeKind uint8

const (
	nodeSequence  nodeKind = iota // children, one after another
	nodeBranch                    // the first of children that leads to a match; with none, failure
	nodeLiteral                   // text
	nodeClass                     // one character of class
	nodeAt                        // the assertion numbered arg
	nodeMark                      // records the position as the group boundary arg
	nodeGroupRef                  // the text of group arg, compared under fold
	nodeIfGroup                   // children[0] if group arg has matched, or else children[1]
	nodeGreedy                    // min to max times children[0]
	nodeLazy                      // likewise
	nodeAtomic                    // children[0], never reconsidered
	nodeAssert                    // children[0] matches arg characters back from here
	nodeAssertNot                 // or it does not
)

// unbounded is the max of a repeat that has none.
const unbounded = math.MaxInt

// A node is a part of a pattern.
type node struct {
	kind     nodeKind
	fold     folding
	arg      int
	min, max int
	text     string
	class    *class
	children []*node

	// What must be next for the node to match: one of first if it consumes something,
	// and one of passes if it does not. Either may hold more than is possible.
	first, passes byteSet
}

// starts returns what must be next for n to match and be followed by one of follow.
func (n *node) starts(follow byteSet) byteSet { return n.first.union(n.passes.intersect(follow)) }

// analyze fills in first and passes from those of the children, and returns n.
func (n *node) analyze() *node {
	switch n.kind {
	case nodeSequence:
		n.passes = anyByte()
		for _, child := range n.children {
			n.first = n.first.union(n.passes.intersect(child.first))
			n.passes = n.passes.intersect(child.passes)
		}
	case nodeBranch, nodeIfGroup, nodeAtomic, nodeGreedy, nodeLazy:
		for _, child := range n.children {
			n.first, n.passes = n.first.union(child.first), n.passes.union(child.passes)
		}
		if n.isRepeat() && n.min == 0 {
			n.passes = anyByte()
		}
	case nodeLiteral:
		n.first = setOf(uint(n.text[0]))
	case nodeClass:
		n.first = n.class.firstBytes()
	case nodeGroupRef:
		n.first, n.passes = anyByte(), anyByte()
	default:
		n.passes = n.assertionPasses()
	}
	return n
}

func (n *node) assertionPasses() byteSet {
	switch {
	case n.kind == nodeAt && (n.arg == atEnd || n.arg == atEndLine):
		return setOf('\n', endOfText)
	case n.kind == nodeAt && n.arg == atEndString:
		return setOf(endOfText)
	case n.kind == nodeAssert && n.arg == 0:
		return n.children[0].starts(anyByte())
	}
	return anyByte()
}

func (n *node) isRepeat() bool { return n.kind == nodeGreedy || n.kind == nodeLazy }

// isRun reports whether n repeats a single character.
func (n *node) isRun() bool { return n.isRepeat() && n.children[0].kind == nodeClass }

func parent(kind nodeKind, arg int, children ...*node) *node {
	return (&node{kind: kind, arg: arg, children: children}).analyze()
}
