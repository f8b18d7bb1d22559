package traceback

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// A syntaxError has the attributes of a SyntaxError. Offsets count characters from 1.
type syntaxError struct {
	message, file, line string // empty for None
	text                string
	hasText, hasOffset  bool
	offset, endOffset   int
	endsOnLaterLine     bool
}

func (c *capturer) syntaxError(fault *object.SyntaxErrorObject) *syntaxError {
	str := func(v object.Value) string {
		if v.IsAbsent() {
			return ""
		}
		return c.clip(c.str(v, "exception"))
	}
	number := func(v object.Value) int {
		if !v.IsSmallInt() {
			return 0
		}
		return int(max(min(v.SmallInt(), maxText), -1))
	}
	s := &syntaxError{message: str(fault.Message), file: str(fault.Filename), line: str(fault.Line)}
	s.endsOnLaterLine = str(fault.EndLine) != s.line
	if s.hasText = fault.Text.Or(object.None).IsA(object.StrType); s.hasText {
		s.text = str(fault.Text)
	}
	s.hasOffset, s.offset, s.endOffset = fault.Offset.IsSmallInt(), number(fault.Offset), number(fault.EndOffset)
	return s
}

// format returns the lines that show the place, and the message to follow the class.
func (s syntaxError) format() (place, message string) {
	if s.hasText {
		s = s.withKeywordSuggested()
	}
	message = cmp.Or(s.message, "<no detail available>")
	if s.line != "" {
		place = "  File \"" + cmp.Or(s.file, "<string>") + "\", line " + s.line + "\n"
	} else if s.file != "" {
		message += " (" + s.file + ")"
	}
	if !s.hasText {
		return place, message
	}
	line := strings.TrimRight(s.text, "\n")
	code := strings.TrimLeft(line, " \n\f")
	return place + "    " + code + "\n" + s.marks(line, code), message
}

// marks returns the row of carets for code, which is the line less its indentation. It is empty if they fall outside.
func (s syntaxError) marks(line, code string) string {
	length, lineEnd := wtf8.RuneCount(s.text), wtf8.RuneCount(line)+1
	from, to := s.offset, s.endOffset
	if from > length && length > 0 {
		from = lineEnd
	}
	if to > length && length > 0 || s.endsOnLaterLine {
		to = lineEnd
	}
	column := from - 1 - (len(line) - len(code))
	if !s.hasOffset || column < 0 {
		return ""
	}
	padding := []rune(code)
	padding = padding[:min(column, len(padding))]
	for i, r := range padding {
		if !unicode.IsSpace(r) { // a tab stays one, to line up
			padding[i] = ' '
		}
	}
	return "    " + string(padding) + strings.Repeat("^", max(min(to-from, lineEnd), 1)) + "\n"
}
