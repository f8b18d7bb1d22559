package syntax

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// diagnose returns the error for a first pass that failed, or that aborted with err.
func (p *parser) diagnose(err error) error {
	if foreign, ok := err.(foreignError); ok {
		return foreign.error
	}
	if p.opts.AllowIncomplete && p.isIncomplete(err) {
		return p.errorAtToken(IncompleteInput, p.lastScanned(), "incomplete input")
	}
	if err == nil {
		stuck := *p.lastScanned()
		p.explaining, p.memo = true, map[memoKey]memoEntry{}
		p.reset(0)
		if err = catch(func() { p.root() }); err == nil {
			switch stuck.kind {
			case tokIndent:
				return p.errorAtToken(IndentationError, p.lastScanned(), "unexpected indent")
			case tokDedent:
				return p.errorAtToken(IndentationError, p.lastScanned(), "unexpected unindent")
			}
			err = parseError{p.errorAt(SyntaxError, stuck.Pos, "invalid syntax")}
		}
	}
	if e, ok := err.(parseError); ok {
		err = p.laterScanError(e.err)
	}
	switch err := err.(type) {
	case foreignError:
		return err.error
	case layoutError:
		return p.locateLayoutError(err)
	}
	return err
}

// isIncomplete reports whether more input might cure a first pass that ended with err.
func (p *parser) isIncomplete(err error) bool {
	if _, fromScanner := err.(*Error); fromScanner || err == errContinuation {
		return p.exhausted && p.stringIsOpen
	}
	return p.exhausted
}

// parseError marks an error that the parser raised, as opposed to the scanner.
type parseError struct{ err *Error }

func (e parseError) Error() string { return e.err.Error() }

// laterScanError scans the rest of the source. A bad token or an unclosed bracket there is more
// likely to be the real fault than err is.
func (p *parser) laterScanError(err *Error) error {
	if p.exhausted {
		return err
	}
	reached := int(p.lastScanned().Line)
	later := catch(func() {
		for t := (token{kind: tokUnread}); t.kind != tokEOF; {
			p.next(&t)
		}
	})
	if later == nil || p.fstring() != nil {
		return err
	}
	if _, ok := later.(layoutError); !ok {
		return later
	}
	if n := len(p.brackets); n > 0 && p.brackets[n-1].line < reached {
		return errUnexpectedEOF
	}
	return err
}

func (p *parser) locateLayoutError(fault layoutError) *Error {
	line := int32(p.line)
	switch n := len(p.brackets); {
	case fault == errUnexpectedEOF && n > 0:
		open := p.brackets[n-1]
		pos := Pos{int32(open.line), int32(open.col), int32(open.line), -1}
		return p.errorAt(SyntaxError, pos, fmt.Sprintf("'%c' was never closed", open.char))
	case fault == errUnexpectedEOF, fault == errBadDedent:
		return p.errorAt(fault.kind(), Pos{line, int32(p.lineEnd-p.lineStart) - 1, line, -2}, string(fault))
	case fault == errContinuation:
		return p.errorAt(SyntaxError, Pos{line, int32(min(p.pos, p.lineEnd-1) - p.lineStart), line, -1}, string(fault))
	}
	return p.errorAt(fault.kind(), Pos{line, 0, line, -1}, string(fault))
}

// errorAt makes an error that covers pos. As each offset is one more than a column, the columns
// -1 and -2 give the offsets 0 and -1 that CPython uses for "unknown".
func (p *parser) errorAt(kind ErrorKind, pos Pos, msg string) *Error {
	text := p.src[p.lineStart:p.lineEnd]
	if int(pos.Line) < p.line {
		text = p.sourceLine(int(pos.Line))
	}
	return &Error{
		Kind: kind, Msg: msg, Filename: p.filename, Text: text, HasText: true,
		Line: int(pos.Line), Offset: characterOffset(text, int(pos.Col)+1),
		EndLine: int(pos.EndLine), EndOffset: characterOffset(text, int(pos.EndCol)+1),
	}
}

// errorAtToken is errorAt, with the scanner's position standing in for a token without text.
func (p *parser) errorAtToken(kind ErrorKind, t *token, msg string) *Error {
	pos := t.Pos
	if pos.Line == 0 { // the scanner aborted
		pos = Pos{int32(p.line), -1, int32(p.line), -1}
	}
	if pos.Col < 0 {
		pos.Col, pos.EndCol = int32(p.pos-p.lineStart)-1, -2
	}
	return p.errorAt(kind, pos, msg)
}

func (p *parser) sourceLine(number int) string {
	for line := range strings.SplitSeq(p.src, "\n") {
		if number--; number <= 0 {
			return line
		}
	}
	return ""
}

// characterOffset converts an offset in bytes, which may be one past the end of the line.
func characterOffset(line string, offset int) int {
	switch {
	case offset <= 0:
		return offset
	case offset > len(line):
		return wtf8.RuneCount(line) + 1
	}
	return wtf8.RuneCount(line[:offset])
}

// raise aborts with an error at the furthest token that has been scanned.
func (p *parser) raise(format string, args ...any) {
	abort(parseError{p.errorAtToken(SyntaxError, p.lastScanned(), fmt.Sprintf(format, args...))})
}

func (p *parser) raiseAtNext(format string, args ...any) {
	abort(parseError{p.errorAtToken(SyntaxError, p.current(), fmt.Sprintf(format, args...))})
}

func (p *parser) raiseAt(node Node, format string, args ...any) {
	abort(parseError{p.errorAt(SyntaxError, node.Position(), fmt.Sprintf(format, args...))})
}

func (p *parser) raiseBetween(first, last Node, format string, args ...any) {
	p.raiseAt(between(first.Position(), last.Position()), format, args...)
}

// raiseFrom aborts with an error that runs from first to where the scanner is.
func (p *parser) raiseFrom(first Node, format string, args ...any) {
	p.raiseBetween(first, Pos{EndLine: int32(p.line), EndCol: int32(p.pos-p.lineStart) - 1}, format, args...)
}

// Explanations parse the same text in several ways. To keep that linear, the second pass
// remembers the outcome of the rules through which all recursion passes.
type memoRule uint8

const (
	ruleExpression memoRule = iota
	ruleDisjunction
	rulePrimary
	ruleAtom
)

type memoKey struct {
	rule  memoRule
	start int
}

type memoEntry struct {
	result Expr // nil if the rule failed
	end    int
}

func (p *parser) memoized(rule memoRule, parse func(*parser) Expr) Expr {
	if p.failed() {
		return nil
	}
	key := memoKey{rule, p.index}
	entry, ok := p.memo[key]
	if !ok {
		if result := parse(p); !p.failed() {
			entry = memoEntry{result, p.index}
		}
		p.memo[key] = entry
	}
	if entry.result == nil {
		p.fail()
	} else {
		p.reset(entry.end)
	}
	return entry.result
}

// checkpoint is a state of the parser to return to.
type checkpoint struct {
	index  int
	failed bool
}

func (p *parser) save() checkpoint { return checkpoint{p.index, p.failed()} }

func (p *parser) restore(c checkpoint) {
	if p.reset(c.index); c.failed {
		p.fail()
	}
}

// try parses rule, or returns nil and consumes nothing.
func (p *parser) try(rule func(*parser) Expr) Expr {
	before := p.save()
	e := rule(p)
	if p.failed() {
		p.restore(before)
		return nil
	}
	return e
}
