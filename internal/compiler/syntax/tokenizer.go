package syntax

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// Token is a token as Python's tokenize module reports it.
type Token struct {
	Type int // a constant of the token module
	Text string
	// Unlike those of a tree, the columns count characters. They are -1 where there is no text.
	Pos
	Source string // the line or lines that hold the token
}

// EndMarker is the Type of the last token.
const EndMarker = int(tokEOF)

// Tokenizer splits source into tokens, reading it no further than it must.
type Tokenizer struct {
	scanner
	readLine func() (string, error)
	buffer   strings.Builder
	unended  bool // the last line had no newline, so one was added
	err      error

	// The last column that was converted to characters, so that a long line takes linear time.
	countedTo, counted int
}

// NewTokenizer returns a Tokenizer for the lines that readLine gives; an empty one ends the input.
// With extraTokens it also reports comments and blank lines, gives all operators one Type, and
// tolerates malformed numbers, names and brackets. warn may be nil.
func NewTokenizer(readLine func() (string, error), extraTokens bool, warn WarnFunc) *Tokenizer {
	t := &Tokenizer{readLine: readLine}
	t.scanner = scanner{filename: "<string>", warn: warn, more: t.extend, keepTrivia: extraTokens, atLineStart: true}
	return t
}

func (t *Tokenizer) extend() string {
	line, err := t.readLine()
	if err != nil {
		abort(foreignError{err})
	}
	if line == "" {
		return t.src
	}
	if strings.IndexByte(line, 0) >= 0 {
		text, _, _ := strings.Cut(line, "\x00")
		abort(&Error{
			Msg: "source code cannot contain null bytes", Filename: t.filename,
			Text: text, HasText: true, Line: t.line + 1, EndLine: t.line + 1,
		})
	}
	t.buffer.WriteString(line)
	if t.unended = !strings.HasSuffix(line, "\n"); t.unended {
		t.buffer.WriteByte('\n')
	}
	if t.buffer.Len() >= maxSourceSize {
		abort(errSourceTooLarge())
	}
	return t.buffer.String()
}

// Next returns the next token. An error is an *Error or comes from a callback, and is final.
func (t *Tokenizer) Next() (Token, error) {
	var raw token
	if t.err == nil {
		t.err = catch(func() { t.next(&raw) })
	}
	switch err := t.err.(type) {
	case nil:
		return t.export(raw), nil
	case foreignError:
		return Token{}, err.error
	case layoutError:
		return Token{}, t.locate(err)
	}
	return Token{}, t.err
}

func (t *Tokenizer) export(raw token) Token {
	start, end := int(raw.start), int(raw.end)
	firstLineStart := t.lineStart
	if raw.Line != raw.EndLine && raw.kind != tokNewline {
		firstLineStart = start - int(raw.Col)
	}
	if t.keepTrivia && raw.kind == tokIndent {
		start = t.lineStart
	}
	if raw.kind == tokNewline {
		end--
	}
	tok := Token{Type: int(raw.kind), Text: t.src[start:end], Pos: raw.Pos, Source: t.src[firstLineStart:t.lineEnd]}
	if raw.kind > tokNL {
		tok.Type = int(tokName)
	}
	if t.unended {
		tok.Source = strings.TrimSuffix(tok.Source, "\n")
	}
	if raw.Col >= 0 || t.keepTrivia {
		tok.Col, tok.EndCol = t.column(firstLineStart, start), t.column(t.lineStart, end)
	}
	if t.keepTrivia {
		t.adjustTrivia(&tok, raw.kind)
	}
	return tok
}

// adjustTrivia gives tokens the form that the pure-Python tokenizer of Python 3.11 gave them.
func (t *Tokenizer) adjustTrivia(tok *Token, kind tokenKind) {
	switch {
	case kind == tokEOF, kind == tokDedent && t.exhausted:
		line := int32(t.line + 1)
		tok.Pos, tok.Source = Pos{line, 0, line, 0}, ""
	case kind > tokDedent && kind < tokOp:
		tok.Type = int(tokOp)
	case kind == tokNewline:
		tok.Text += "\n"
		tok.EndCol++
	}
	if t.unended && (kind == tokNewline || kind == tokNL) {
		tok.Text = ""
	}
}

func (t *Tokenizer) column(lineStart, offset int) int32 {
	if t.countedTo <= lineStart || t.countedTo > offset {
		t.countedTo, t.counted = lineStart, 0
	}
	t.counted += wtf8.RuneCount(t.src[t.countedTo:offset])
	t.countedTo = offset
	return int32(t.counted)
}

func (t *Tokenizer) locate(fault layoutError) *Error {
	line := t.src[t.lineStart:t.lineEnd]
	err := &Error{Kind: fault.kind(), Msg: string(fault), Filename: t.filename, Line: t.line}
	if fault == errUnexpectedEOF {
		err.Msg, err.EndLine = "unexpected EOF in multi-line statement", t.line
		if t.fstring() != nil || t.start < t.pos && t.start > t.lineStart {
			err.Offset = len(line)
		}
		return err
	}
	err.Offset, err.Text, err.HasText = wtf8.RuneCount(line), strings.TrimSuffix(line, "\n"), true
	return err
}
