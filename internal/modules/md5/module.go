// Package md5 is the module _md5.
package md5

import (
	"crypto/md5"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_md5",
	Doc:       "The MD5 hash.",
	Functions: functions,
	Types:     []*object.Type{md5Type},
}

//py:type _md5.md5 var=md5Type base=digest.HashType

//py:function md5(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new MD5 hash object.
func newMD5(t *object.Thread, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	return digest.New(t, md5Type, "md5", md5.New(), data, oldData)
}
