package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A signature is the parenthesised part of a directive.
type signature struct {
	text           string
	params         []param
	positionalOnly int
	positional     int
	varArgs        bool
	varKeywords    bool
}

type param struct {
	name     string
	fallback string // the default, as Python spells it; empty if there is none
}

func parseSignature(text string) (*signature, error) {
	inner, ok := strings.CutSuffix(strings.TrimPrefix(text, "("), ")")
	if !ok {
		return nil, errors.New("want a signature in parentheses")
	}
	parts, closed := splitParams(inner)
	if !closed {
		return nil, errors.New("a string in the signature is not closed")
	}
	sig := &signature{text: inner}
	keywordOnly := false
	for _, part := range parts {
		switch {
		case part == "/":
			sig.positionalOnly = len(sig.params)
		case strings.HasPrefix(part, "**"):
			sig.varKeywords = true
		case strings.HasPrefix(part, "*"):
			keywordOnly, sig.varArgs = true, part != "*"
		default:
			name, fallback, optional := strings.Cut(part, "=")
			if optional && fallback == "" {
				return nil, fmt.Errorf("parameter %s has an empty default", name)
			}
			sig.params = append(sig.params, param{name, fallback})
			if !keywordOnly {
				sig.positional++
			}
		}
	}
	return sig, nil
}

// splitParams splits at commas that are outside quotes, and reports whether the last quote is closed.
func splitParams(text string) (parts []string, closed bool) {
	var quote rune
	start := 0
	for i, r := range text + "," {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && r == ',':
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts, quote == 0
}

// textSignature returns __text_signature__. self is "$self", "$type", "$module" or empty.
func (sig *signature) textSignature(self string) string {
	parts, _ := splitParams(strings.ReplaceAll(sig.text, "=?", "=<unrepresentable>"))
	if self != "" && sig.positionalOnly == 0 {
		parts = append([]string{"/"}, parts...)
	}
	if self != "" {
		parts = append([]string{self}, parts...)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// literal returns the fields of the object.Signature.
func (sig *signature) literal(name, owner string) string {
	var names []string
	required := 0
	for i, p := range sig.params {
		names = append(names, strconv.Quote(p.name))
		if p.fallback == "" {
			required |= 1 << i
		}
	}
	return fmt.Sprintf("Name: %q, Owner: %q, Params: []string{%s}, PositionalOnly: %d, Positional: %d, Required: %#b, VarArgs: %v, VarKeywords: %v",
		name, owner, strings.Join(names, ", "), sig.positionalOnly, sig.positional, required, sig.varArgs, sig.varKeywords)
}

// leastPositional returns how many arguments a call without keywords needs, or -1 if it needs a keyword.
func (sig *signature) leastPositional() int {
	least := 0
	for i, p := range sig.params {
		switch {
		case p.fallback != "":
		case i >= sig.positional:
			return -1
		default:
			least = i + 1
		}
	}
	return least
}

// goLiteral spells a default for a parameter of a basic type.
func goLiteral(fallback string) string {
	switch {
	case fallback == "True" || fallback == "False":
		return strings.ToLower(fallback)
	case fallback == "sys.maxsize":
		return "1<<63 - 1"
	case strings.HasPrefix(fallback, "b'") || strings.HasPrefix(fallback, `b"`):
		return "[]byte(" + goLiteral(fallback[1:]) + ")"
	case fallback[0] == '\'':
		return `"` + strings.ReplaceAll(fallback[1:len(fallback)-1], `"`, `\"`) + `"`
	}
	return fallback
}

// valueLiteral spells a default as a Value.
func valueLiteral(fallback string) string {
	switch {
	case fallback == "None" || fallback == "True" || fallback == "False":
		return "§" + fallback
	case fallback == "()":
		return "§EmptyTuple.Value()"
	case fallback[0] == 'b':
		return "t.NewBytes(" + goLiteral(fallback[1:]) + ").Value()"
	case fallback[0] == '\'' || fallback[0] == '"':
		return "t.Text(" + goLiteral(fallback) + ")"
	case fallback != "sys.maxsize" && !strings.HasPrefix(fallback, "0x") && strings.ContainsAny(fallback, ".e"):
		return "§Float(" + fallback + ")"
	}
	return "§Int(" + goLiteral(fallback) + ")"
}
