// Package termtext makes text from an untrusted program safe to show on a terminal.
package termtext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Escape spells out what is not visible, such as control characters, line breaks, changes of
// writing direction and bytes that are not UTF-8, with backslashes.
func Escape(text string) string {
	return replaceInvisible(text, func(char string) string {
		quoted := strconv.Quote(char)
		return quoted[1 : len(quoted)-1]
	})
}

// EscapeJSON escapes the invisible characters that encoding/json leaves in strings. The meaning is unchanged.
func EscapeJSON(text string) string {
	return replaceInvisible(text, func(char string) string {
		if char == "\n" { // between values
			return char
		}
		var escaped strings.Builder
		for _, unit := range utf16.Encode([]rune(char)) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		return escaped.String()
	})
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

// Command returns a line that a shell splits into the given words. It has only visible characters.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = replaceInvisible("'"+strings.ReplaceAll(word, "'", `'\''`)+"'", shellEscape)
		}
	}
	return strings.Join(quoted, " ")
}

// shellEscape leaves single quotes for $'...', which is the only way to spell a control character.
func shellEscape(char string) string {
	var escaped strings.Builder
	for _, b := range []byte(char) {
		fmt.Fprintf(&escaped, `\%03o`, b)
	}
	return `'$'` + escaped.String() + `''`
}

func replaceInvisible(text string, replace func(char string) string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if char := text[:size]; strconv.IsGraphic(r) && utf8.ValidString(char) {
			out.WriteString(char)
		} else {
			out.WriteString(replace(char))
		}
		text = text[size:]
	}
	return out.String()
}
