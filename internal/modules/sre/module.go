// Package sre is the module _sre: the patterns and matches of re, over the matcher of the same name.
package sre

import (
	"github.com/subpy/subpy/internal/algo/sre"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _sre.
var Module = &object.ModuleDef{Name: "_sre", Functions: functions, Constants: addConstants}

func addConstants(add func(string, object.Value)) {
	add("MAGIC", object.Int(sre.Magic))
	add("CODESIZE", object.Int(sre.CodeSize))
	add("MAXREPEAT", object.Int(sre.MaxRepeat))
	add("MAXGROUPS", object.Int(sre.MaxGroups))
}

//py:function getcodesize()
func codeSize() int { return sre.CodeSize }

//py:function ascii_iscased(character, /)
func isCasedASCII(r int32) bool { return sre.IsCasedASCII(r) }

//py:function unicode_iscased(character, /)
func isCasedUnicode(r int32) bool { return sre.IsCasedUnicode(r) }

//py:function ascii_tolower(character, /)
func lowerASCII(r int32) int32 { return sre.LowerASCII(r) }

//py:function unicode_tolower(character, /)
func lowerUnicode(r int32) int32 { return ucd.ToLower(r) }
