// Package blake2 is the module _blake2.
package blake2

import (
	"hash"
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/blake2"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:  "_blake2",
	Doc:   "The BLAKE2 hashes.",
	Types: []*object.Type{blake2bType, blake2sType},
	Constants: func(add func(string, object.Value)) {
		variantB.addLimits("BLAKE2B_", add)
		variantS.addLimits("BLAKE2S_", add)
	},
}

//py:type _blake2.blake2b var=blake2bType base=digest.HashType attrs=limitsOfB

//py:type _blake2.blake2s var=blake2sType base=digest.HashType attrs=limitsOfS

type variant struct {
	title      string
	maxSize    int // of a digest or a key
	saltSize   int // and that of a personalisation
	offsetBits int
	create     func(blake2.Params) hash.Cloner
}

var (
	variantB = variant{"Blake2b", 64, 16, 64, blake2.NewB}
	variantS = variant{"Blake2s", 32, 8, 48, blake2.NewS}
)

func limitsOfB(add func(string, object.Value)) { variantB.addLimits("", add) }
func limitsOfS(add func(string, object.Value)) { variantS.addLimits("", add) }

func (v *variant) addLimits(prefix string, add func(string, object.Value)) {
	add(prefix+"SALT_SIZE", object.Int(v.saltSize))
	add(prefix+"PERSON_SIZE", object.Int(v.saltSize))
	add(prefix+"MAX_KEY_SIZE", object.Int(v.maxSize))
	add(prefix+"MAX_DIGEST_SIZE", object.Int(v.maxSize))
}

// unsigned is an integer argument that is not negative.
type unsigned struct{ *big.Int }

func toUnsigned(t *object.Thread, v object.Value) (unsigned, error) {
	n, err := t.ToBig(v)
	if err == nil && n.Sign() < 0 {
		err = t.ValueErrorf("Cannot convert negative int")
	}
	return unsigned{n}, err
}

//py:new blake2b(data=?, *, digest_size=64, key=b"", salt=b"", person=b"", fanout=1, depth=1, leaf_size=0, node_offset=0, node_depth=0, inner_size=0, last_node=False, usedforsecurity=True, string=?)
//py:new blake2s(data=?, *, digest_size=32, key=b"", salt=b"", person=b"", fanout=1, depth=1, leaf_size=0, node_offset=0, node_depth=0, inner_size=0, last_node=False, usedforsecurity=True, string=?)
func newHash(t *object.Thread, cls *object.Type, data object.Value, size int, key, salt, person []byte, fanout, depth int,
	leafSize, nodeOffset unsigned, nodeDepth, innerSize int, lastNode, _ bool, oldData object.Value,
) (*digest.Hash, error) {
	v := &variantB
	if cls == blake2sType {
		v = &variantS
	}
	switch {
	case size < 1 || size > v.maxSize:
		return nil, t.ValueErrorf("digest_size for %s must be between 1 and %d bytes, here it is %d", v.title, v.maxSize, size)
	case len(salt) > v.saltSize:
		return nil, t.ValueErrorf("maximum salt length is %d bytes", v.saltSize)
	case len(person) > v.saltSize:
		return nil, t.ValueErrorf("maximum person length is %d bytes", v.saltSize)
	case fanout < 0 || fanout > math.MaxUint8:
		return nil, t.ValueErrorf("fanout must be between 0 and 255")
	case depth < 1 || depth > math.MaxUint8:
		return nil, t.ValueErrorf("depth must be between 1 and 255")
	case leafSize.BitLen() > 32:
		return nil, t.Errorf(object.OverflowError, "leaf_size is too large")
	case nodeOffset.BitLen() > v.offsetBits:
		return nil, t.Errorf(object.OverflowError, "node_offset is too large")
	case nodeDepth < 0 || nodeDepth > math.MaxUint8:
		return nil, t.ValueErrorf("node_depth must be between 0 and 255")
	case innerSize < 0 || innerSize > v.maxSize:
		return nil, t.ValueErrorf("inner_size must be between 0 and is %d", v.maxSize)
	case len(key) > v.maxSize:
		return nil, t.ValueErrorf("maximum key length is %d bytes", v.maxSize)
	}
	return digest.New(t, cls, cls.ShortName(), v.create(blake2.Params{
		Size: uint8(size), Key: key, Salt: salt, Person: person, Fanout: uint8(fanout), Depth: uint8(depth),
		LeafSize: uint32(leafSize.Uint64()), NodeOffset: nodeOffset.Uint64(),
		NodeDepth: uint8(nodeDepth), InnerSize: uint8(innerSize), LastNode: lastNode,
	}), data, oldData)
}
