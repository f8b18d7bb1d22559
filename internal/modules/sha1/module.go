// Package sha1 is the module _sha1.
package sha1

import (
	"crypto/sha1"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_sha1",
	Doc:       "The SHA-1 hash.",
	Functions: functions,
	Types:     []*object.Type{sha1Type},
}

//py:type _sha1.sha1 var=sha1Type base=digest.HashType

//py:function sha1(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new SHA-1 hash object.
func newSHA1(t *object.Thread, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, sha1Type, "sha1", sha1.New(), data, oldData)
}
