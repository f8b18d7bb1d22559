// Package pyexpat is the module pyexpat, with its submodules errors and model.
package pyexpat

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is pyexpat.
var Module = &object.ModuleDef{
	Name:      "pyexpat",
	Doc:       "A parser of XML that calls handlers as its input arrives.",
	Functions: functions,
	Types:     []*object.Type{expatError},
	Constants: addConstants,
	Init:      addSubmodules,
}

//py:exception xml.parsers.expat.ExpatError var=expatError

// Version is the release of expat whose interface this module has.
const Version = "2.7.1"

func addConstants(add func(string, object.Value)) {
	add("EXPAT_VERSION", object.SharedStr("expat_"+Version).Value())
	add("version_info", object.SharedTuple(object.Int(2), object.Int(7), object.Int(1)).Value())
	add("native_encoding", object.SharedStr("UTF-8").Value())
	add("error", expatError.Value())
	add("XMLParserType", parserType.Value())
	for i, when := range []string{"NEVER", "UNLESS_STANDALONE", "ALWAYS"} {
		add("XML_PARAM_ENTITY_PARSING_"+when, object.Int(i))
	}
}

func addSubmodules(t *object.Thread, m *object.Module) error {
	submodule := func(name *object.Str) *object.Module {
		full := t.InternText("pyexpat." + name.Text())
		sub := t.NewModule(full)
		m.Set(t, name, sub.Value())
		t.Interp.Modules.SetStr(t, full, sub.Value())
		return sub
	}
	model := submodule(names.model)
	for i, name := range []string{"EMPTY", "ANY", "MIXED", "NAME", "CHOICE", "SEQ"} {
		model.Set(t, t.InternText("XML_CTYPE_"+name), object.Int(expat.EmptyModel+i))
	}
	for i, name := range []string{"NONE", "OPT", "REP", "PLUS"} {
		model.Set(t, t.InternText("XML_CQUANT_"+name), object.Int(i))
	}
	features := t.NewList(nil)
	for _, name := range []string{"XML_DTD", "XML_NS", "XML_GE"} {
		features.Append(t, t.Pack(t.Text(name), object.Int(0)))
	}
	m.Set(t, names.features, features.Value())

	errors, codes, messages := submodule(names.errors), t.NewDict(), t.NewDict()
	errors.Set(t, names.codes, codes.Value())
	errors.Set(t, names.messages, messages.Value())
	for i, c := range expat.Codes[1:] {
		code, message := object.Int(i+1), t.NewStr(c.Message)
		errors.Set(t, t.InternText("XML_ERROR_"+c.Name), message.Value())
		codes.SetStr(t, message, code)
		if err := messages.Set(t, code, message.Value()); err != nil {
			return err
		}
	}
	return nil
}

//py:function ErrorString(code, /)
//py:doc Return the message of an error code.
func errorString(t *object.Thread, code int) object.Value {
	if code < 1 || code >= len(expat.Codes) {
		return object.None
	}
	return t.Text(expat.Codes[code].Message)
}

func (p *parser) raise(t *object.Thread, code expat.Code, message string) error {
	at := p.XML.Position()
	e := t.NewException(expatError, t.Text(fmt.Sprintf("%s: line %d, column %d", message, at.Line, at.Column)))
	t.SetOwnAttr(e.Value(), names.code, object.Int(code))
	t.SetOwnAttr(e.Value(), names.lineno, object.Int(at.Line))
	t.SetOwnAttr(e.Value(), names.offset, object.Int(at.Column))
	return t.Raise(e)
}

//py:function ParserCreate(encoding=None, namespace_separator=None, intern=?)
//py:doc Return a new parser. With a separator, it processes namespaces.
func create(t *object.Thread, encoding string, separator, intern object.Value) (*parser, error) {
	s, isStr := object.AsStr(separator)
	switch {
	case !isStr && !separator.IsNone():
		return nil, t.TypeErrorf("ParserCreate() argument 'namespace_separator' must be str or None, not %s", separator.TypeName())
	case isStr && (len(s.Text()) > 1 || strings.Contains(s.Text(), "\x00")):
		return nil, t.ValueErrorf("namespace_separator must be at most one character, omitted, or None")
	case intern.IsNull():
		intern = t.NewDict().Value()
	case !intern.IsNone() && !intern.IsA(object.DictType):
		return nil, t.TypeErrorf("intern must be a dictionary")
	}
	p := object.New[parser](t, parserType)
	p.intern, _ = object.AsDict(intern)
	p.XML, p.bufferSize = expat.New(client{p}, encoding), defaultBufferSize
	t.Charge(p.XML.Size())
	if isStr {
		p.XML.UseNamespaces(s.Text())
	}
	return p, nil
}
