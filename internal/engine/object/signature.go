package object

import (
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/algo/suggest"
)

// Signature describes the parameters of a native function. Command pygen writes it.
type Signature struct {
	Name           string   // of the function
	Owner          string   // the short name of a method's class, or empty
	Params         []string // without *args and **kwargs
	PositionalOnly int
	Positional     int    // including the positional-only
	Required       uint32 // a bit for each of Params that has no default
	VarArgs        bool
	VarKeywords    bool
}

// Bind matches the arguments of a call to the parameters, and words every error in doing so.
// It fills bound, in which omitted parameters stay null, and returns the values of *args and of
// **kwargs, which is nil if it would be empty.
func (s *Signature) Bind(t *Thread, bound, args []Value, keywords *Tuple) (rest []Value, extra *Dict, err error) {
	positional := Args{args, keywords}.Positional()
	if keywords != nil && len(keywords.Items) > 0 && s.PositionalOnly == len(s.Params) && !s.VarKeywords {
		return nil, nil, t.TypeErrorf("%s() takes no keyword arguments", s.qualifiedName())
	}
	if len(positional) > s.Positional {
		if !s.VarArgs {
			return nil, nil, s.countError(t, len(positional), len(args))
		}
		rest = positional[s.Positional:]
	}
	copy(bound[:s.Positional], positional)

	var unknown *Str
	for i, value := range args[len(positional):] {
		name := Unchecked[Str](keywords.Items[i])
		at := slices.Index(s.Params[s.PositionalOnly:], name.text) + s.PositionalOnly
		switch {
		case at >= s.PositionalOnly && bound[at].IsNull():
			bound[at] = value
		case at >= s.PositionalOnly:
			return nil, nil, t.TypeErrorf("argument for %s() given by name ('%s') and position (%d)", s.Name, name, at+1)
		case s.VarKeywords:
			if extra == nil {
				extra = t.NewDict()
			}
			extra.SetStr(t, name, value)
		case unknown == nil:
			unknown = name
		}
	}
	for i, v := range bound {
		switch {
		case !v.IsNull() || s.Required&(1<<i) == 0:
		case i < s.PositionalOnly:
			return nil, nil, s.countError(t, len(positional), len(positional))
		default:
			return nil, nil, t.TypeErrorf("%s() missing required argument '%s' (pos %d)", s.Name, s.Params[i], i+1)
		}
	}
	if unknown != nil {
		return nil, nil, t.UnexpectedKeyword(s.Name, unknown, s.Params[s.PositionalOnly:])
	}
	return rest, extra, nil
}

// UnexpectedKeyword returns the TypeError for a keyword that a function does not take, with the closest that it does.
func (t *Thread) UnexpectedKeyword(function string, keyword *Str, accepted []string) error {
	if meant := suggest.Closest(keyword.text, accepted); meant != "" {
		return t.TypeErrorf("%s() got an unexpected keyword argument '%s'. Did you mean '%s'?", function, keyword, meant)
	}
	return t.TypeErrorf("%s() got an unexpected keyword argument '%s'", function, keyword)
}

func (s *Signature) qualifiedName() string {
	if s.Owner == "" {
		return s.Name
	}
	return s.Owner + "." + s.Name
}

func (s *Signature) countError(t *Thread, positional, total int) error {
	least := 0
	for least < s.Positional && s.Required&(1<<least) != 0 {
		least++
	}
	byKeyword := s.PositionalOnly < len(s.Params) || s.VarKeywords
	bound, expected := "at most ", s.Positional
	if positional < least {
		bound, expected = "at least ", min(least, s.PositionalOnly)
	}
	exact := !s.VarArgs && expected == s.Positional && least == expected
	switch {
	case byKeyword && total > len(s.Params) && !s.VarKeywords:
		return t.TypeErrorf("%s() takes at most %s (%d given)", s.Name, Plural(len(s.Params), "argument"), total)
	case byKeyword && s.Positional == 0:
		return t.TypeErrorf("%s() takes no positional arguments", s.Name)
	case byKeyword && exact:
		return t.TypeErrorf("%s() takes exactly %s (%d given)", s.Name, Plural(expected, "positional argument"), positional)
	case byKeyword:
		return t.TypeErrorf("%s() takes %s%s (%d given)", s.Name, bound, Plural(expected, "positional argument"), positional)
	case exact && expected == 0:
		return t.TypeErrorf("%s() takes no arguments (%d given)", s.qualifiedName(), positional)
	case exact && expected == 1:
		return t.TypeErrorf("%s() takes exactly one argument (%d given)", s.qualifiedName(), positional)
	case exact:
		bound = ""
	}
	return t.TypeErrorf("%s expected %s%s, got %d", s.Name, bound, Plural(expected, "argument"), positional)
}

// Mismatch returns the TypeError for the i-th parameter's being given something other than want.
func (s *Signature) Mismatch(t *Thread, i int, want string, got Value) error {
	label := fmt.Sprintf("argument '%s'", s.Params[i])
	switch {
	case i < s.PositionalOnly && len(s.Params) == 1:
		label = "argument"
	case i < s.PositionalOnly:
		label = fmt.Sprintf("argument %d", i+1)
	}
	found := got.TypeName()
	if got.IsNone() {
		found = "None"
	}
	return t.TypeErrorf("%s() %s must be %s, not %s", s.Name, label, want, found)
}

// Plural returns a count and a noun, such as "1 argument" or "2 arguments".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
