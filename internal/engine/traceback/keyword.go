package traceback

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/suggest"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// Python tries no harder than this to find a misspelt keyword.
const (
	maxMendedLine = 1024
	maxSuspects   = 10
	maxGuesses    = 3
)

const keywords = "False None True and as assert async await break class continue def del elif else except finally for from " +
	"global if import in is lambda nonlocal not or pass raise return try while with yield"

// withKeywordSuggested points at a word of the line that would make it valid if it were a similar keyword.
func (s syntaxError) withKeywordSuggested() syntaxError {
	isVague := s.message == "invalid syntax" || strings.Contains(s.message, "Perhaps you forgot a comma")
	if !isVague || len(s.text) > maxMendedLine || couldBeValid(s.text) {
		return s
	}
	reserved := strings.Fields(keywords)
	tokens := regexp.MustCompile(`#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\pL\pN_]+`)
	suspects := slices.DeleteFunc(tokens.FindAllStringIndex(s.text, -1), func(at []int) bool {
		return strings.ContainsAny(s.text[at[0]:at[0]+1], `#"'0123456789`) || slices.Contains(reserved, s.text[at[0]:at[1]])
	})
	for _, at := range suspects[:min(len(suspects), maxSuspects)] {
		before, word, after := s.text[:at[0]], s.text[at[0]:at[1]], s.text[at[1]:]
		for _, keyword := range similar(word, reserved) {
			if couldBeValid(before + keyword + after) {
				s.message, s.hasOffset, s.endsOnLaterLine = "invalid syntax. Did you mean '"+keyword+"'?", true, false
				s.offset = wtf8.RuneCount(before) + 1
				s.endOffset = s.offset + wtf8.RuneCount(word)
				return s
			}
		}
	}
	return s
}

// couldBeValid reports whether a line is a statement, the start of one, or a later clause of one.
func couldBeValid(line string) bool {
	line = strings.TrimSpace(line) + "\n"
	return slices.ContainsFunc([]string{"", "if 0: pass\n", "try: pass\n"}, func(earlier string) bool {
		_, err := syntax.Parse(earlier+line, syntax.Options{AllowIncomplete: true})
		fault, ok := errors.AsType[*syntax.Error](err)
		return err == nil || ok && fault.Kind == syntax.IncompleteInput
	})
}

// similar returns the few candidates that are most like word.
func similar(word string, candidates []string) []string {
	likeness := func(candidate string) float64 {
		return 2 * float64(sharedLetters(word, candidate)) / float64(len(word)+len(candidate))
	}
	found := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool { return likeness(candidate) < 0.5 })
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(cmp.Compare(likeness(b), likeness(a)), cmp.Compare(b, a)) })
	if closest := suggest.Closest(word, candidates); closest != "" {
		found = slices.Insert(found, 0, closest)
	}
	return found[:min(len(found), maxGuesses)]
}

// sharedLetters is the length of the longest common subsequence.
func sharedLetters(a, b string) int {
	row := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			if a[i] == b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return row[len(b)]
}
