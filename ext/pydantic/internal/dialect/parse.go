package dialect

import (
	"fmt"
	"math"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
)

const (
	maxNesting = 250
	// maxCost bounds the instructions of a program and the ranges of its classes.
	maxCost = 300_000
)

// An Error says what is wrong with a pattern.
type Error string

func (e Error) Error() string { return string(e) }

const errTooLarge Error = "Compiled regex exceeds size limit of 10485760 bytes."

type flags uint8

// The flags, in the order of flagLetters.
const (
	ignoreCase flags = 1 << iota
	multiLine
	dotMatchesNewline
	crlf
	ungreedy // which makes no difference to whether there is a match
	unicodeAware
	verbose
)

const flagLetters = "imsRUux"

// A node is a part of a pattern.
type node struct {
	*syntax.Regexp
	cost, height int
}

// A span is a part of the pattern's text.
type span struct{ start, end int }

// A parser keeps its first error, and then acts as if the pattern had ended.
type parser struct {
	text   string
	at     int
	flags  flags
	depth  int
	spent  int
	names  map[string]span
	poller pace.Poller
	err    error
	// senseless is the first fault in meaning, which counts only if there is none in syntax.
	senseless error
}

func (p *parser) stop(err error) {
	if p.err == nil && err != nil {
		p.err, p.at = err, len(p.text)
	}
}

// fail complains of what has been read since start.
func (p *parser) fail(start int, complaint string) { p.failAt(complaint, span{start, p.at}) }

func (p *parser) failAt(complaint string, spans ...span) {
	if p.err == nil {
		p.stop(p.describe(complaint, spans...))
	}
}

// failLater is fail for a fault in meaning.
func (p *parser) failLater(start int, complaint string) {
	if p.senseless == nil {
		p.senseless = p.describe(complaint, span{start, p.at})
	}
}

func (p *parser) describe(complaint string, spans ...span) Error {
	return Error("regex parse error:\n" + underline(p.text, spans) + "error: " + complaint)
}

// underline shows text with carets below the spans, which are in order. If it has several lines, they are numbered.
func underline(text string, spans []span) string {
	var b strings.Builder
	lines, start, rule := strings.Split(text, "\n"), 0, ""
	for i, line := range lines {
		margin, carets := "    ", ""
		if len(lines) > 1 {
			margin, rule = fmt.Sprintf("%*d: ", len(strconv.Itoa(len(lines))), i+1), strings.Repeat("~", 79)+"\n"
		}
		b.WriteString(margin + line + "\n")
		for _, s := range spans {
			if start <= s.start && s.start <= start+len(line) {
				carets += strings.Repeat(" ", max(0, utf8.RuneCountInString(text[start:s.start])-len(carets)))
				carets += strings.Repeat("^", max(1, utf8.RuneCountInString(text[s.start:s.end])))
			}
		}
		if start += len(line) + 1; carets != "" {
			b.WriteString(strings.Repeat(" ", len(margin)) + carets + "\n")
		}
	}
	return rule + b.String() + rule
}

// spend counts work and memory.
func (p *parser) spend(cost int) {
	if p.spent += cost; p.spent > maxCost {
		p.stop(errTooLarge)
	} else if p.poller != nil {
		p.stop(p.poller.Poll())
	}
}

const end = -1

func (p *parser) peek() rune {
	if p.at == len(p.text) {
		return end
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	return r
}

func (p *parser) next() rune {
	r := p.peek()
	_, size := utf8.DecodeRuneInString(p.text[p.at:])
	p.at += size
	return r
}

func (p *parser) accept(prefix string) bool {
	found := strings.HasPrefix(p.text[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) takeWhile(wanted func(rune) bool) string {
	start := p.at
	for p.peek() != end && wanted(p.peek()) {
		p.next()
	}
	return p.text[start:p.at]
}

// skipComments passes over white space and comments in verbose mode, and returns what is next.
func (p *parser) skipComments() rune {
	for p.flags&verbose != 0 {
		if p.takeWhile(unicode.IsSpace); !p.accept("#") {
			break
		}
		p.takeWhile(func(r rune) bool { return r != '\n' })
	}
	return p.peek()
}

func (p *parser) join(op syntax.Op, parts []node) node {
	if len(parts) == 1 {
		return parts[0]
	}
	whole := node{Regexp: &syntax.Regexp{Op: op}, cost: 1}
	for _, part := range parts {
		whole.Sub, whole.cost, whole.height = append(whole.Sub, part.Regexp), min(whole.cost+part.cost, maxCost+1), max(whole.height, part.height+1)
	}
	return whole
}

func (p *parser) pattern() node {
	n := p.alternatives()
	if start := p.at; p.accept(")") {
		p.fail(start, "unopened group")
	}
	if p.stop(p.senseless); n.cost > maxCost {
		p.stop(errTooLarge)
	}
	return n
}

func (p *parser) alternatives() node {
	choices := []node{p.sequence()}
	for p.accept("|") {
		p.spend(1)
		choices = append(choices, p.sequence())
	}
	return p.join(syntax.OpAlternate, choices)
}

func (p *parser) sequence() node {
	var parts []node
	for mayRepeat := false; ; p.spend(1) {
		switch r := p.skipComments(); {
		case r == end || r == '|' || r == ')':
			return p.join(syntax.OpConcat, parts)
		case !strings.ContainsRune("*+?{", r):
			n := p.atom()
			if mayRepeat = n.Regexp != nil; mayRepeat {
				parts = append(parts, n)
			}
		case mayRepeat:
			parts[len(parts)-1] = p.repetition(parts[len(parts)-1])
		default:
			p.fail(p.at, "repetition operator missing expression")
		}
	}
}

func (p *parser) repetition(n node) node {
	start, least, most := p.at, 0, -1
	switch p.next() {
	case '+':
		least = 1
	case '?':
		most = 1
	case '{':
		least, most = p.counts(start)
	}
	if p.accept("?"); most >= 0 && least > most {
		p.fail(start, "invalid repetition count range, the start must be <= the end")
	}
	p.limitNesting(start, n.height+1)
	return node{repeated(n.Regexp, least, most), int(min(int64(n.cost+1)*int64(max(least, most, 1)), maxCost+1)), n.height + 1}
}

// repeated takes a wide range of counts in blocks, since package syntax recurses once for each optional copy.
func repeated(re *syntax.Regexp, least, most int) *syntax.Regexp {
	const block = 256
	repeat := func(re *syntax.Regexp, least, most int) *syntax.Regexp {
		return &syntax.Regexp{Op: syntax.OpRepeat, Min: least, Max: most, Sub: []*syntax.Regexp{re}}
	}
	blocks := (most-least)/block - 1
	if blocks < 1 {
		return repeat(re, least, most)
	}
	return &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{repeat(repeat(re, block, block), 0, blocks), repeat(re, least, most-blocks*block)}}
}

func (p *parser) limitNesting(start, depth int) {
	if depth > maxNesting {
		p.fail(start, "exceed the maximum number of nested parentheses/brackets (250)")
	}
}

// counts reads what follows the brace of a repetition. most is -1 for no limit.
func (p *parser) counts(start int) (least, most int) {
	count := func() int {
		if p.skipComments() == end {
			p.fail(start, "unclosed counted repetition")
		}
		p.takeWhile(unicode.IsSpace)
		first := p.at
		digits := p.takeWhile(func(r rune) bool { return '0' <= r && r <= '9' })
		n, err := strconv.ParseUint(digits, 10, 32)
		if digits == "" {
			p.fail(first, "repetition quantifier expects a valid decimal")
		} else if err != nil {
			p.fail(first, "decimal literal invalid")
		}
		p.takeWhile(unicode.IsSpace)
		return int(min(n, math.MaxInt32))
	}
	p.takeWhile(unicode.IsSpace)
	least = count()
	if most = least; p.accept(",") {
		if most = -1; p.skipComments() != '}' {
			most = count()
		}
	}
	if !p.accept("}") {
		p.fail(start, "unclosed counted repetition")
	}
	return least, most
}

// atom returns the zero node for a group that only sets flags.
func (p *parser) atom() node {
	start := p.at
	switch r := p.next(); r {
	case '(':
		return p.group(start)
	case '[':
		return p.oneOf(start, p.brackets(start))
	case '^':
		return p.anchor(textStart, lineStart, crlfLineStart)
	case '$':
		return p.anchor(textEnd, lineEnd, crlfLineEnd)
	case '.':
		return p.oneOf(start, p.dot())
	case '\\':
		switch e := p.escape(start); e.kind {
		case assertionEscape:
			return e.assertion.node()
		case classEscape:
			return p.oneOf(start, e.class)
		case byteEscape:
			return p.oneOf(start, p.fold(class{e.literal, e.literal}))
		default:
			return p.literal(e.literal)
		}
	default:
		return p.literal(r)
	}
}

func (p *parser) dot() class {
	switch {
	case p.flags&dotMatchesNewline != 0:
		return everything
	case p.flags&crlf != 0:
		return class("\n\n\r\r").negated()
	}
	return class("\n\n").negated()
}

func (p *parser) fold(c class) class {
	switch {
	case p.flags&ignoreCase == 0:
		return c
	case p.flags&unicodeAware == 0:
		return c.folded(unicode.MaxASCII)
	}
	return c.folded(unicode.MaxRune)
}

func (c class) node() node {
	return node{Regexp: &syntax.Regexp{Op: syntax.OpCharClass, Rune: c}, cost: 1}
}

func (p *parser) literal(r rune) node { return p.fold(class{r, r}).node() }

func (p *parser) oneOf(start int, c class) node {
	if p.flags&unicodeAware == 0 && len(c) > 0 && c[len(c)-1] > unicode.MaxASCII {
		p.failLater(start, "pattern can match invalid UTF-8")
	}
	p.spend(len(c) / 8)
	return c.node()
}

func (p *parser) anchor(ofText, ofLine, ofCRLFLine assertion) node {
	switch {
	case p.flags&multiLine == 0:
		return ofText.node()
	case p.flags&crlf == 0:
		return ofLine.node()
	}
	return ofCRLFLine.node()
}

func (p *parser) group(start int) node {
	outer := p.flags
	p.skipComments()
	switch question := p.at; {
	case p.accept("?=") || p.accept("?!") || p.accept("?<=") || p.accept("?<!"):
		p.fail(start, "look-around, including look-ahead and look-behind, is not supported")
	case p.accept("?P<") || p.accept("?<"):
		p.groupName()
	case p.accept("?)"):
		p.failAt("repetition operator missing expression", span{question, question})
	case p.accept("?") && p.peek() != end:
		if p.setFlags(); p.next() == ')' {
			return node{}
		}
	}
	p.depth++
	p.limitNesting(start, p.depth)
	n := p.alternatives()
	if p.depth, p.flags = p.depth-1, outer; !p.accept(")") {
		p.failAt("unclosed group", span{start, start})
	}
	return n
}

func (p *parser) groupName() {
	start := p.at
	name := p.takeWhile(func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || p.at > start && (unicode.IsNumber(r) || strings.ContainsRune(".[]", r))
	})
	place := span{start, p.at}
	switch earlier, isTaken := p.names[name]; {
	case p.peek() == end:
		p.fail(p.at, "unclosed capture group name")
	case !p.accept(">"):
		p.fail(p.at, "invalid capture group character")
	case name == "":
		p.failAt("empty capture group name", place)
	case isTaken:
		p.failAt("duplicate capture group name", earlier, place)
	}
	p.names[name] = place
}

// setFlags reads up to a colon or a closing parenthesis.
func (p *parser) setFlags() {
	start := p.at
	for r := p.peek(); r != ':' && r != ')' && p.err == nil; r = p.peek() {
		here, seen, flag := span{p.at, p.at}, p.text[start:p.at], strings.IndexRune(flagLetters, r)
		switch earlier := start + strings.IndexRune(seen, p.next()); {
		case r == end:
			p.failAt("expected flag but got end of regex", here)
		case r == '-' && earlier >= start:
			p.failAt("flag negation operator repeated", span{earlier, earlier}, here)
		case r == '-':
			if p.peek() == ':' || p.peek() == ')' {
				p.failAt("dangling flag negation operator", here)
			}
		case flag < 0:
			p.failAt("unrecognized flag", here)
		case earlier >= start:
			p.failAt("duplicate flag", span{earlier, earlier}, here)
		case strings.Contains(seen, "-"):
			p.flags &^= 1 << flag
		default:
			p.flags |= 1 << flag
		}
	}
}
