package syntax

// tokenKind classifies tokens. Up to tokNL, the numbers are those of Python's token module.
type tokenKind uint8

const (
	tokEOF tokenKind = iota
	tokName
	tokNumber
	tokString
	tokNewline
	tokIndent
	tokDedent
	tokLParen
	tokRParen
	tokLBracket
	tokRBracket
	tokColon
	tokComma
	tokSemicolon
	tokPlus
	tokMinus
	tokStar
	tokSlash
	tokBar
	tokAmper
	tokLess
	tokGreater
	tokAssign
	tokDot
	tokPercent
	tokLBrace
	tokRBrace
	tokEqual
	tokNotEqual
	tokLessEqual
	tokGreaterEqual
	tokTilde
	tokCaret
	tokLShift
	tokRShift
	tokDoubleStar
	tokPlusAssign
	tokMinusAssign
	tokStarAssign
	tokSlashAssign
	tokPercentAssign
	tokAmperAssign
	tokBarAssign
	tokCaretAssign
	tokLShiftAssign
	tokRShiftAssign
	tokDoubleStarAssign
	tokDoubleSlash
	tokDoubleSlashAssign
	tokAt
	tokAtAssign
	tokArrow
	tokEllipsis
	tokWalrus
	tokBang
	tokOp // a character that is no operator, such as $
	tokTypeIgnore
	tokTypeComment
	_ // SOFT_KEYWORD
	tokFStringStart
	tokFStringMiddle
	tokFStringEnd
	tokTStringStart
	tokTStringMiddle
	tokTStringEnd
	tokComment
	tokNL

	tokFalse
	tokNone
	tokTrue
	tokAnd
	tokAs
	tokAssert
	tokAsync
	tokAwait
	tokBreak
	tokClass
	tokContinue
	tokDef
	tokDel
	tokElif
	tokElse
	tokExcept
	tokFinally
	tokFor
	tokFrom
	tokGlobal
	tokIf
	tokImport
	tokIn
	tokIs
	tokLambda
	tokNonlocal
	tokNot
	tokOr
	tokPass
	tokRaise
	tokReturn
	tokTry
	tokWhile
	tokWith
	tokYield

	tokUnread // the parser has not asked the scanner yet
	tokFailed // what the parser sees after a mismatch
	numTokenKinds
)

// token is one token of the scanner's source. Tokens without text (indents, dedents and the end
// of input) have -1 for their columns.
type token struct {
	Pos
	start, end int32 // byte offsets of the text
	kind       tokenKind
	nested     bool // whether a bracket is open after the token
	warned     bool // whether the parser has warned about an escape in the token
}

// IsKeyword reports whether a word is reserved, and so can be no name.
func IsKeyword(word string) bool { return wordKind(word) != tokName }

// wordKind returns the kind of a keyword, or tokName.
func wordKind(word string) tokenKind {
	switch word {
	case "False":
		return tokFalse
	case "None":
		return tokNone
	case "True":
		return tokTrue
	case "and":
		return tokAnd
	case "as":
		return tokAs
	case "assert":
		return tokAssert
	case "async":
		return tokAsync
	case "await":
		return tokAwait
	case "break":
		return tokBreak
	case "class":
		return tokClass
	case "continue":
		return tokContinue
	case "def":
		return tokDef
	case "del":
		return tokDel
	case "elif":
		return tokElif
	case "else":
		return tokElse
	case "except":
		return tokExcept
	case "finally":
		return tokFinally
	case "for":
		return tokFor
	case "from":
		return tokFrom
	case "global":
		return tokGlobal
	case "if":
		return tokIf
	case "import":
		return tokImport
	case "in":
		return tokIn
	case "is":
		return tokIs
	case "lambda":
		return tokLambda
	case "nonlocal":
		return tokNonlocal
	case "not":
		return tokNot
	case "or":
		return tokOr
	case "pass":
		return tokPass
	case "raise":
		return tokRaise
	case "return":
		return tokReturn
	case "try":
		return tokTry
	case "while":
		return tokWhile
	case "with":
		return tokWith
	case "yield":
		return tokYield
	}
	return tokName
}

// oneCharOperators gives the token that each punctuation character makes alone.
var oneCharOperators = [128]tokenKind{
	'(': tokLParen, ')': tokRParen, '[': tokLBracket, ']': tokRBracket, '{': tokLBrace, '}': tokRBrace,
	':': tokColon, ',': tokComma, ';': tokSemicolon, '+': tokPlus, '-': tokMinus, '*': tokStar,
	'/': tokSlash, '|': tokBar, '&': tokAmper, '<': tokLess, '>': tokGreater, '=': tokAssign,
	'%': tokPercent, '~': tokTilde, '^': tokCaret, '@': tokAt, '!': tokBang,
	'$': tokOp, '?': tokOp, '`': tokOp,
}

// withEquals gives the token that an operator makes when "=" follows it.
var withEquals = [numTokenKinds]tokenKind{
	tokColon: tokWalrus, tokPlus: tokPlusAssign, tokMinus: tokMinusAssign, tokStar: tokStarAssign,
	tokSlash: tokSlashAssign, tokBar: tokBarAssign, tokAmper: tokAmperAssign, tokLess: tokLessEqual,
	tokGreater: tokGreaterEqual, tokAssign: tokEqual, tokPercent: tokPercentAssign,
	tokCaret: tokCaretAssign, tokAt: tokAtAssign, tokBang: tokNotEqual, tokLShift: tokLShiftAssign,
	tokRShift: tokRShiftAssign, tokDoubleStar: tokDoubleStarAssign, tokDoubleSlash: tokDoubleSlashAssign,
}

// doubled gives the token that an operator makes when it is written twice.
var doubled = [numTokenKinds]tokenKind{
	tokStar: tokDoubleStar, tokSlash: tokDoubleSlash, tokLess: tokLShift, tokGreater: tokRShift,
}
