// Package sha3 is the module _sha3.
package sha3

import (
	"crypto/sha3"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:  "_sha3",
	Doc:   "The SHA-3 hashes and the SHAKE functions.",
	Types: []*object.Type{sha224Type, sha256Type, sha384Type, sha512Type, shake128Type, shake256Type},
}

//py:type _sha3.sha3_224 var=sha224Type base=spongeType

//py:new sha3_224(data=?, *, usedforsecurity=True, string=?)
func newSHA224(t *object.Thread, cls *object.Type, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, cls, "sha3_224", sha3.New224(), data, oldData)
}

//py:type _sha3.sha3_256 var=sha256Type base=spongeType

//py:new sha3_256(data=?, *, usedforsecurity=True, string=?)
func newSHA256(t *object.Thread, cls *object.Type, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, cls, "sha3_256", sha3.New256(), data, oldData)
}

//py:type _sha3.sha3_384 var=sha384Type base=spongeType

//py:new sha3_384(data=?, *, usedforsecurity=True, string=?)
func newSHA384(t *object.Thread, cls *object.Type, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, cls, "sha3_384", sha3.New384(), data, oldData)
}

//py:type _sha3.sha3_512 var=sha512Type base=spongeType

//py:new sha3_512(data=?, *, usedforsecurity=True, string=?)
func newSHA512(t *object.Thread, cls *object.Type, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, cls, "sha3_512", sha3.New512(), data, oldData)
}

//py:type _sha3.shake_128 var=shake128Type base=shakeType

//py:new shake_128(data=?, *, usedforsecurity=True, string=?)
func newSHAKE128(t *object.Thread, cls *object.Type, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, cls, "shake_128", &digest.Shake{SHAKE: *sha3.NewSHAKE128()}, data, oldData)
}

//py:type _sha3.shake_256 var=shake256Type base=shakeType

//py:new shake_256(data=?, *, usedforsecurity=True, string=?)
func newSHAKE256(t *object.Thread, cls *object.Type, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, cls, "shake_256", &digest.Shake{SHAKE: *sha3.NewSHAKE256()}, data, oldData)
}
