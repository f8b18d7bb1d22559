package textops

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/pace"
)

func lastError(parts iter.Seq2[string, error]) (_ string, err error) {
	for _, err = range parts {
	}
	return "", err
}

func second[T any](_ T, err error) error { return err }

func TestLongTextIsPolledThroughout(t *testing.T) {
	const strides = 16
	ascii, wide := strings.Repeat("a", strides*pace.Stride), strings.Repeat("é", strides*pace.Stride)
	spaces, nearMatch := strings.Repeat("\u2003", strides*pace.Stride), ascii[:100]+"b"+ascii[:100]
	for name, run := range map[string]func(pace.Poller) error{
		"index":             func(p pace.Poller) error { return second(Index(ascii, "ab", p)) },
		"index, long":       func(p pace.Poller) error { return second(Index(ascii, nearMatch, p)) },
		"last index":        func(p pace.Poller) error { return second(LastIndex(ascii, "ab", p)) },
		"last index, long":  func(p pace.Poller) error { return second(LastIndex(ascii, nearMatch, p)) },
		"count":             func(p pace.Poller) error { return second(ASCII.Count(ascii, "aa", -1, p)) },
		"trim":              func(p pace.Poller) error { return second(ASCII.Trim(ascii, "a", Right, p)) },
		"trim, wide":        func(p pace.Poller) error { return second(Unicode.Trim(wide, "é", Left, p)) },
		"trim, large set":   func(p pace.Poller) error { return second(Unicode.Trim("a", wide, Left, p)) },
		"trim space":        func(p pace.Poller) error { return second(Unicode.TrimSpace(spaces, Both, p)) },
		"upper":             func(p pace.Poller) error { return second(ASCII.AppendConverted(nil, ascii, Upper, p)) },
		"upper, wide":       func(p pace.Poller) error { return second(Unicode.AppendConverted(nil, wide, Upper, p)) },
		"is alpha":          func(p pace.Poller) error { return second(Unicode.IsAlpha(wide, p)) },
		"is UTF-8":          func(p pace.Poller) error { return second(IsUTF8(wide, p)) },
		"replace":           func(p pace.Poller) error { return second(ASCII.AppendReplaced(nil, ascii, "a", "", len(ascii), p)) },
		"expand tabs":       func(p pace.Poller) error { return second(ASCII.ExpandedSize(ascii, 8, p)) },
		"quote":             func(p pace.Poller) error { return second(Unicode.Quote(wide, p)) },
		"escape":            func(p pace.Poller) error { return second(EscapeNonASCII(wide, p)) },
		"one word":          func(p pace.Poller) error { return second(lastError(Unicode.Split(wide, "", -1, p))) },
		"no words":          func(p pace.Poller) error { return second(lastError(Unicode.Split(spaces, "", -1, p))) },
		"one word backward": func(p pace.Poller) error { return second(lastError(Unicode.SplitBackward(wide, "", -1, p))) },
		"one line":          func(p pace.Poller) error { return second(lastError(Unicode.Lines(wide, false, p))) },
	} {
		polls, stop := 0, errors.New("stop")
		err := run(pace.Func(func() error {
			if polls++; polls == strides/2 {
				return stop
			}
			return nil
		}))
		if err != stop || polls != strides/2 {
			t.Errorf("%s: got %v after %d polls", name, err, polls)
		}
	}
}

func TestResultsDoNotDependOnWhereStridesEnd(t *testing.T) {
	for _, sub := range []string{"xyz", "aaaxyz" + strings.Repeat("a", 40)} {
		for at := pace.Stride - 50; at < pace.Stride+50; at++ {
			filler := strings.Repeat("a", at)
			s := filler + sub + filler
			t.Run(fmt.Sprint(len(sub), "/", at), func(t *testing.T) {
				expect(t, must(Index(s, sub, nil)), at)
				expect(t, must(LastIndex(s, sub, nil)), at)
				expect(t, string(must(ASCII.AppendConverted(nil, filler+" bc", Title, nil))), "A"+filler[1:]+" Bc")
				expect(t, string(must(ASCII.AppendConverted(nil, filler+" BC", Capitalize, nil))), "A"+filler[1:]+" bc")
				expect(t, must(Unicode.Quote(filler+"😀\u00a0", nil)), "'"+filler+`😀\xa0'`)
				expect(t, must(IsUTF8(filler+"😀€", nil)), true)
				expect(t, joined(Unicode.Lines(filler+"\r\né", false, nil)), filler+"|é")
			})
		}
	}
}
