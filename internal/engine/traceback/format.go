package traceback

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

const (
	// maxRepeats is how often Python prints one line in a row.
	maxRepeats = 3
	// maxQuoted bounds the bytes of source that a traceback marks up.
	maxQuoted = 1 << 20
)

type printer struct {
	out     strings.Builder
	depth   int // in groups, whose lines have a margin
	sources sourceReader
	quoted  int
	isPlain bool // it marks no columns
}

// Format returns the text that Python prints for an uncaught exception. It reads source files, so it needs no turn.
func (e *Exception) Format() string {
	var p printer
	p.chain(e)
	return p.out.String()
}

// FormatPlainly returns the stack as Python prints it for an exception that it ignores, with no columns marked.
func (s Stack) FormatPlainly() string {
	p := printer{isPlain: true}
	p.stack(s, "Traceback", '|')
	return p.out.String()
}

// write adds whole lines.
func (p *printer) write(text string) { p.writeBehind('|', text) }

func (p *printer) writeBehind(margin byte, text string) {
	for line := range strings.Lines(text) {
		if p.depth > 0 {
			p.out.WriteString(p.indent() + string(margin) + " ")
		}
		for _, r := range wtf8.Runes(line) {
			if wtf8.IsSurrogate(r) {
				fmt.Fprintf(&p.out, `\u%04x`, r)
			} else {
				p.out.WriteRune(r)
			}
		}
	}
}

func (p *printer) indent() string { return strings.Repeat("  ", p.depth) }

// chain prints e after the exceptions that led to it, and reports whether that ended by closing a group.
func (p *printer) chain(e *Exception) (isClosed bool) {
	switch {
	case e.Earlier != nil:
		if p.chain(e.Earlier); e.IsCause {
			p.write("\nThe above exception was the direct cause of the following exception:\n\n")
		} else {
			p.write("\nDuring handling of the above exception, another exception occurred:\n\n")
		}
	case e.isChainCut:
		p.write("[Earlier exceptions omitted]\n\n")
	}
	switch {
	case e.groupSize == 0:
		p.stack(e.Stack, "Traceback", '|')
		p.summary(e)
	case p.depth > maxGroupDepth:
		p.write(fmt.Sprintf("... (max_group_depth is %d)\n", maxGroupDepth))
	default:
		p.group(e)
		return true
	}
	return false
}

func (p *printer) group(e *Exception) {
	outer, margin := p.depth, byte('|')
	if outer == 0 {
		p.depth, margin = 1, '+'
	}
	p.stack(e.Stack, "Exception Group Traceback", margin)
	p.summary(e)
	indent, corner := p.indent(), "+-"
	rule := func(title string) {
		p.out.WriteString(indent + corner + "+---------------- " + title + " ----------------\n")
		corner = "  "
	}
	p.depth++
	isClosed := false
	for i, member := range e.Members {
		rule(strconv.Itoa(i + 1))
		isClosed = p.chain(member)
	}
	if more := e.groupSize - len(e.Members); more > 0 {
		rule("...")
		p.write("and " + count(more, "more exception") + "\n")
		isClosed = false
	}
	if !isClosed {
		p.out.WriteString(p.indent() + "+------------------------------------\n")
	}
	p.depth = outer
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// summary prints the class, the message and the notes.
func (p *printer) summary(e *Exception) {
	message := e.Message + e.suggestion
	if e.syntax != nil {
		var place string
		place, message = e.syntax.format()
		p.write(place)
	}
	if message != "" {
		message = ": " + message
	}
	p.write(e.Class + message + "\n")
	for _, note := range e.notes {
		p.write(note + "\n")
	}
}

func (p *printer) stack(s Stack, heading string, margin byte) {
	frames := s.visible()
	if len(frames) == 0 {
		return
	}
	p.writeBehind(margin, heading+" (most recent call last):\n")
	if s.omitted > 0 {
		p.write("  [" + count(s.omitted, "earlier call") + " omitted]\n")
	}
	inARow := 0
	for i, f := range frames {
		for range min(1+f.Repeats, maxRepeats-inARow) {
			p.frame(f)
		}
		inARow += 1 + f.Repeats
		if i+1 < len(frames) && f.isOnLineOf(frames[i+1]) {
			continue
		}
		if inARow > maxRepeats {
			p.write("  [Previous line repeated " + count(inARow-maxRepeats, "more time") + "]\n")
		}
		inARow = 0
	}
}

func (f Frame) isOnLineOf(other Frame) bool {
	return f.Line == other.Line && f.File == other.File && f.Function == other.Function
}

func (s Stack) visible() []Frame {
	frames, hidden := s.Frames, s.hidden
	for len(frames) > 0 && hidden > frames[0].Repeats {
		frames, hidden = frames[1:], hidden-1-frames[0].Repeats
	}
	if len(frames) > 0 && hidden > 0 {
		frames = slices.Clone(frames)
		frames[0].Repeats -= hidden
	}
	return frames
}

func (p *printer) frame(f Frame) {
	number := "None"
	if f.Line >= 0 {
		number = strconv.Itoa(int(f.Line))
	}
	p.write("  File \"" + f.File + "\", line " + number + ", in " + f.Function + "\n")
	if p.quoted > maxQuoted {
		return
	}
	if p.isPlain {
		f.EndLine, f.Col = f.Line, -1
	}
	lines := p.sources.span(f.source, int(f.Line), int(max(f.Line, f.EndLine)))
	for _, line := range lines {
		p.quoted += len(line) + 1
	}
	if p.quoted > maxQuoted {
		return
	}
	for _, line := range quote(lines, int(f.Col), int(f.EndCol)) {
		p.write("    " + line + "\n")
	}
}
