package syntax

import (
	"errors"
	"strings"
	"testing"
)

// Explanations try the same text in several ways, so a rule that is not remembered doubles the work at each level.
func TestExplainingANestedMistakeTakesNoExponentialWork(t *testing.T) {
	const depth, maxPolls = 24, 100 // a poll comes after each statement, and after atomsPerPoll atoms
	openers := []string{
		"[", "(", "{", "[*", "(*", "{*", "{**", "(**", "[a, ", "(a, ", "{a, ", "{a: ", "a[", "a[b:", "a[*", "f(", "f(*", "f(**", "f(a=", "f(a, ",
		"(a := ", "(yield ", "[a for a in ", "[a for ", "(a for a in b if ", "lambda: ", "lambda a=", "a if ", "a if b else ", "not ", "-", "a + ",
		"await ", "print ", "'a' ", "f'{", "f'{a:{", "a = ",
	}
	statements := []string{"", "del ", "with ", "for ", "match ", "match a:\n case ", "def f(a=", "a: "}
	check := func(start, opener string) {
		for _, end := range []string{";;", "a b", "a" + strings.Repeat(closersOf(opener), depth) + " = ;"} {
			polls, tooMuch := 0, errors.New("too much work")
			_, err := Parse(start+strings.Repeat(opener, depth)+end, Options{Poll: func() error {
				if polls++; polls > maxPolls {
					return tooMuch
				}
				return nil
			}})
			if _, isExplained := errors.AsType[*Error](err); !isExplained {
				t.Errorf("%q, then %q nested, then %.8q: got %v", start, opener, end, err)
			}
		}
	}
	for _, outer := range openers {
		for _, start := range statements {
			check(start, outer)
		}
		for _, inner := range openers {
			check("", outer+inner)
		}
	}
}

func closersOf(opener string) (closers string) {
	for _, char := range strings.ReplaceAll(opener, "'a'", "") {
		if i := strings.IndexRune("([{'", char); i >= 0 {
			closers = ")]}'"[i:i+1] + closers
		}
	}
	return closers
}
