// Package blake2 is BLAKE2b and BLAKE2s with every parameter of their specification.
// golang.org/x/crypto is faster, and is used where it can be, but it has no salt, personalisation or trees.
package blake2

import (
	"encoding"
	"encoding/binary"
	"hash"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
)

// Params configure a hash. The caller checks that each is within the variant's limits.
type Params struct {
	Size              uint8
	Key, Salt, Person []byte
	Fanout, Depth     uint8 // both 1 unless the hash is a node of a tree
	LeafSize          uint32
	NodeOffset        uint64
	NodeDepth         uint8
	InnerSize         uint8
	LastNode          bool
}

// NewB returns a BLAKE2b hash.
func NewB(p Params) hash.Cloner {
	if p.isPlain() {
		return newPlain(func() (hash.Hash, error) { return blake2b.New(int(p.Size), nil) })
	}
	return newState(&variantB, p)
}

// NewS returns a BLAKE2s hash.
func NewS(p Params) hash.Cloner {
	if p.isPlain() && p.Size == blake2s.Size {
		return newPlain(func() (hash.Hash, error) { return blake2s.New256(nil) })
	}
	return newState(&variantS, p)
}

func (p Params) isPlain() bool {
	return len(p.Key)+len(p.Salt)+len(p.Person) == 0 && p.Fanout == 1 && p.Depth == 1 &&
		p.LeafSize == 0 && p.NodeOffset == 0 && p.NodeDepth == 0 && p.InnerSize == 0 && !p.LastNode
}

// block lays the parameters out in eight words.
func (p Params) block(wordSize int) []byte {
	b := make([]byte, 8*wordSize)
	b[0], b[1], b[2], b[3] = p.Size, uint8(len(p.Key)), p.Fanout, p.Depth
	binary.LittleEndian.PutUint32(b[4:], p.LeafSize)
	binary.LittleEndian.PutUint64(b[8:], p.NodeOffset)
	afterOffset := 16
	if wordSize == 4 {
		afterOffset = 14
	}
	b[afterOffset], b[afterOffset+1] = p.NodeDepth, p.InnerSize
	copy(b[4*wordSize:], p.Salt)
	copy(b[6*wordSize:], p.Person)
	return b
}

// plain makes an unkeyed hash of x/crypto clonable.
type plain struct {
	hash.Hash
	create func() (hash.Hash, error)
}

func newPlain(create func() (hash.Hash, error)) plain {
	h, err := create()
	if err != nil {
		panic(err) // the size is out of range
	}
	return plain{h, create}
}

func (p plain) Clone() (hash.Cloner, error) {
	saved, err := p.Hash.(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil {
		return nil, err
	}
	clone := newPlain(p.create)
	return clone, clone.Hash.(encoding.BinaryUnmarshaler).UnmarshalBinary(saved)
}
