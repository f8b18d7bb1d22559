// Package sre matches the regular expressions that Python's re package compiles.
//
// Compile checks the code that re emits, rebuilds its tree, and generates instructions for a
// backtracking machine. Each choice is guarded by the bytes that can come next on either path,
// so most choices are never recorded. Text is matched in its wtf8 form, by byte offsets.
package sre

import "errors"

// The facts about the code that re reads from _sre.
const (
	Magic     = 20230612
	CodeSize  = 4
	MaxRepeat = 1<<32 - 1 // as an upper bound: none
	MaxGroups = 1<<30 - 1
)

// ErrInvalidCode reports code that re could not have produced.
var ErrInvalidCode = errors.New("invalid SRE code")

// The operators, as re._constants numbers them.
const (
	codeFailure = iota
	codeSuccess
	codeAny
	codeAnyAll
	codeAssert
	codeAssertNot
	codeAt
	codeBranch
	codeCategory
	codeCharset
	codeBigCharset
	codeGroupRef
	codeGroupRefExists
	codeIn
	codeInfo
	codeJump
	codeLiteral
	codeMark
	codeMaxUntil
	codeMinUntil
	codeNotLiteral
	codeNegate
	codeRange
	codeRepeat
	codeRepeatOne
	_ // SUBPATTERN never reaches the code
	codeMinRepeatOne
	codeAtomicGroup
	codePossessiveRepeat
	codePossessiveRepeatOne
	codeGroupRefIgnore
	codeInIgnore
	codeLiteralIgnore
	codeNotLiteralIgnore
	codeGroupRefLocIgnore
	codeInLocIgnore
	codeLiteralLocIgnore
	codeNotLiteralLocIgnore
	codeGroupRefUniIgnore
	codeInUniIgnore
	codeLiteralUniIgnore
	codeNotLiteralUniIgnore
	codeRangeUniIgnore
)

// The operands of AT.
const (
	atBeginning = iota
	atBeginningLine
	atBeginningString
	atBoundary
	atNonBoundary
	atEnd
	atEndLine
	atEndString
	atLocBoundary
	atLocNonBoundary
	atUniBoundary
	atUniNonBoundary
	atCount
)

// The operands of CATEGORY come in pairs: these, and then the negation of each.
const (
	categoryDigit = 2 * iota
	categorySpace
	categoryWord
	categoryLineBreak
	categoryLocWord
	categoryUniDigit
	categoryUniSpace
	categoryUniWord
	categoryUniLineBreak
	categoryCount
)
