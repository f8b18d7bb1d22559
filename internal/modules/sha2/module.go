// Package sha2 is the module _sha2.
package sha2

import (
	"crypto/sha256"
	"crypto/sha512"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_sha2",
	Doc:       "The SHA-2 hashes.",
	Functions: functions,
	Types:     []*object.Type{sha224Type, sha256Type, sha384Type, sha512Type},
}

//py:type _sha2.SHA224Type var=sha224Type base=digest.HashType

//py:function sha224(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new SHA-224 hash object.
func newSHA224(t *object.Thread, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, sha224Type, "sha224", sha256.New224(), data, oldData)
}

//py:type _sha2.SHA256Type var=sha256Type base=digest.HashType

//py:function sha256(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new SHA-256 hash object.
func newSHA256(t *object.Thread, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, sha256Type, "sha256", sha256.New(), data, oldData)
}

//py:type _sha2.SHA384Type var=sha384Type base=digest.HashType

//py:function sha384(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new SHA-384 hash object.
func newSHA384(t *object.Thread, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, sha384Type, "sha384", sha512.New384(), data, oldData)
}

//py:type _sha2.SHA512Type var=sha512Type base=digest.HashType

//py:function sha512(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new SHA-512 hash object.
func newSHA512(t *object.Thread, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, sha512Type, "sha512", sha512.New(), data, oldData)
}
