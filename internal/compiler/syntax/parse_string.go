package syntax

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/compiler/bytecode"
)

func (p *parser) atString() bool {
	return p.at(tokString) || p.at(tokFStringStart) || p.at(tokTStringStart)
}

// strings: (STRING | fstring)+ | tstring+
func (p *parser) strings() Expr {
	start := p.index
	template := p.at(tokTStringStart)
	first := p.stringLiteral()
	if c, ok := first.(*Constant); ok && !p.atString() {
		return c
	}
	literals := []Expr{first}
	for p.atString() {
		suffix := p.index
		if p.at(tokTStringStart) != template {
			if p.explaining {
				p.explainMixedTemplate(literals[len(literals)-1])
			}
			break
		}
		literal := p.stringLiteral()
		if p.dropSuffix(suffix) {
			break
		}
		literals = append(literals, literal)
	}
	if p.failed() {
		return nil
	}
	return p.concatenate(p.spanFrom(start), literals)
}

func (p *parser) concatenate(pos Pos, literals []Expr) Expr {
	var parts []Expr
	formatted, bytes := false, 0
	for _, literal := range literals {
		switch literal := literal.(type) {
		case *JoinedStr:
			parts, formatted = append(parts, literal.Values...), true
		case *TemplateStr:
			parts = append(parts, literal.Values...)
		case *Constant:
			parts = append(parts, literal)
			if _, ok := literal.Value.(bytecode.Bytes); ok {
				bytes++
			}
		}
	}
	if bytes != 0 && bytes != len(literals) {
		p.raise("cannot mix bytes and nonbytes literals")
	}
	if _, ok := literals[0].(*TemplateStr); ok {
		return &TemplateStr{pos, mergeConstants(parts)}
	}
	if formatted {
		return &JoinedStr{pos, mergeConstants(parts)}
	}
	return joinConstants(parts)
}

// mergeConstants joins each run of constants in parts, and leaves out those that are empty.
func mergeConstants(parts []Expr) []Expr {
	merged := parts[:0]
	for len(parts) > 0 {
		run := 0
		for run < len(parts) && isConstant(parts[run]) {
			run++
		}
		if run == 0 {
			merged, run = append(merged, parts[0]), 1
		} else if c := joinConstants(parts[:run]); c.Value != bytecode.Str("") {
			merged = append(merged, c)
		}
		parts = parts[run:]
	}
	return merged
}

func isConstant(e Expr) bool {
	_, ok := e.(*Constant)
	return ok
}

// joinConstants concatenates constants that are all text or all bytes.
func joinConstants(run []Expr) *Constant {
	first := run[0].(*Constant)
	if len(run) == 1 {
		return first
	}
	var b strings.Builder
	for _, e := range run {
		switch value := e.(*Constant).Value.(type) {
		case bytecode.Str:
			b.WriteString(string(value))
		case bytecode.Bytes:
			b.WriteString(string(value))
		}
	}
	joined := &Constant{between(first.Pos, run[len(run)-1].Position()), bytecode.Str(b.String()), first.Kind}
	if _, ok := first.Value.(bytecode.Bytes); ok {
		joined.Value = bytecode.Bytes(b.String())
	}
	return joined
}

// splitPrefix returns the prefix of a string token, and the rest from its first quote.
func splitPrefix(text string) (prefix, string) {
	n := 0
	for text[n] != '"' && text[n] != '\'' {
		n++
	}
	letters, _ := parsePrefix(text[:n])
	return letters, text[n:]
}

func (p *parser) stringLiteral() Expr {
	t := p.current()
	text := p.text(t)
	letters, quoted := splitPrefix(text)
	if t.kind != tokString {
		return p.formattedString(letters)
	}
	quotes := len(openingQuotes(quoted))
	body := stringBody{token: t, start: int(t.end) - len(quoted) + quotes, end: int(t.end) - quotes, prefix: letters}
	if letters&prefixB != 0 {
		return p.constant(bytecode.Bytes(p.decodeString(body)))
	}
	c := p.constant(bytecode.Str(p.decodeString(body)))
	if text[0] == 'u' {
		c.Kind = "u"
	}
	return c
}

// fstring: FSTRING_START (FSTRING_MIDDLE | field)* FSTRING_END
func (p *parser) formattedString(letters prefix) Expr {
	start := p.index
	p.advance()
	if letters&prefixT != 0 {
		parts := p.formattedParts(letters, tokTStringEnd)
		p.expect(tokTStringEnd)
		p.require(14, "t-strings are")
		return &TemplateStr{p.spanFrom(start), parts}
	}
	parts := p.formattedParts(letters, tokFStringEnd)
	p.expect(tokFStringEnd)
	return &JoinedStr{p.spanFrom(start), parts}
}

// inSpec marks, among the prefix letters, that the parts belong to a format specifier.
const inSpec prefix = 1 << len(prefixLetters)

// formattedParts parses up to the token end. Escapes are read last, since an error in a field
// takes priority.
func (p *parser) formattedParts(letters prefix, end tokenKind) []Expr {
	type literal struct{ part, token int }
	var parts []Expr
	literals := make([]literal, 0, 8)
	for {
		if p.at(tokLBrace) {
			parts = p.field(parts, letters)
		} else if p.eat(tokFStringMiddle) || p.eat(tokTStringMiddle) {
			literals, parts = append(literals, literal{len(parts), p.index - 1}), append(parts, nil)
		} else {
			break
		}
	}
	if !p.at(end) {
		return nil
	}
	for _, l := range literals {
		t := &p.tokens[l.token]
		if text := p.decodeString(stringBody{t, int(t.start), int(t.end), letters}); text != "" {
			parts[l.part] = &Constant{Pos: t.Pos, Value: bytecode.Str(text)}
		}
	}
	return slices.DeleteFunc(parts, func(part Expr) bool { return part == nil })
}

// field: '{' assigned_value ['='] ['!' NAME] [':' (FSTRING_MIDDLE | field)*] '}'
//
// It appends the field to parts, after its source text if it has an '='.
func (p *parser) field(parts []Expr, letters prefix) []Expr {
	start := p.index
	letter := 'f'
	if letters&prefixT != 0 {
		letter = 't'
	}
	p.advance()
	if p.explaining {
		p.explainField(letter)
	}
	value := p.assignedValue()
	showSource := p.eat(tokAssign)
	sourceEnd := p.index
	conversion := p.conversion(letter)
	spec := p.formatSpec(letters)
	if p.explaining && !p.failed() && !p.at(tokRBrace) {
		p.explainFieldEnd(letter, spec != nil)
	}
	if p.expect(tokRBrace); p.failed() {
		return parts
	}
	if showSource {
		open, end := p.tokens[start], p.tokens[sourceEnd]
		pos := Pos{open.Line, open.EndCol, end.Line, end.Col}
		parts = append(parts, &Constant{Pos: pos, Value: bytecode.Str(p.sourceBetween(start, sourceEnd))})
		if conversion < 0 && spec == nil {
			conversion = 'r'
		}
	}
	if letter == 'f' || letters&inSpec != 0 {
		return append(parts, &FormattedValue{p.spanFrom(start), value, conversion, spec})
	}
	source := strings.TrimRightFunc(p.sourceBetween(start, sourceEnd), func(r rune) bool { return r == '=' || ucd.IsSpace(r) })
	return append(parts, &Interpolation{p.spanFrom(start), value, bytecode.Str(source), conversion, spec})
}

// sourceBetween returns the text between two tokens, without comments.
func (p *parser) sourceBetween(first, last int) string {
	whole := p.src[p.tokens[first].end:p.tokens[last].start]
	if !strings.Contains(whole, "#") {
		return whole
	}
	var b strings.Builder
	for i := first + 1; i <= last; i++ {
		for line := range strings.Lines(p.src[p.tokens[i-1].end:p.tokens[i].start]) {
			if code, _, ok := strings.Cut(line, "#"); ok {
				line = code + "\n"
			}
			b.WriteString(line)
		}
		if i < last {
			b.WriteString(p.text(&p.tokens[i]))
		}
	}
	return b.String()
}

func (p *parser) conversion(letter rune) int {
	if !p.eat(tokBang) {
		return -1
	}
	bang := p.previous()
	if p.explaining {
		p.explainConversion(letter)
	}
	name := p.name(Load)
	switch {
	case p.failed():
		return -1
	case name.Line != bang.Line || name.Col != bang.EndCol:
		p.raiseBetween(bang, name, "%c-string: conversion type must come right after the exclamation mark", letter)
	case name.ID != "s" && name.ID != "r" && name.ID != "a":
		p.raiseAt(name, "%c-string: invalid conversion character '%s': expected 's', 'r', or 'a'", letter, name.ID)
	}
	return int(name.ID[0])
}

func (p *parser) formatSpec(letters prefix) Expr {
	start := p.index
	if !p.eat(tokColon) {
		return nil
	}
	parts := p.formattedParts(letters|inSpec, tokRBrace)
	return &JoinedStr{p.spanFrom(start), mergeConstants(parts)}
}
