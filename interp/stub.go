package interp

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Stub returns the text of a .pyi file for the module, to show to a model, an editor or a type checker.
//
// Each struct is a TypedDict. If Python ever gets one, its keys are those that Python can rely on; otherwise they are
// those that Python must give. A member "__doc__" is the module's docstring.
func (m *Module) Stub() string {
	s := &stub{module: m, taken: map[string]bool{}, records: map[reflect.Type]*record{}}
	for _, name := range m.def.Values {
		s.taken[name.Text()] = true
	}
	for _, f := range m.functions {
		s.taken[f.name] = true
	}
	s.text() // finds the names that the stub defines, which may hide those that it needs
	return s.text()
}

// A stub writes a module's .pyi file.
type stub struct {
	module  *Module
	taken   map[string]bool // the names that it defines, in any scope
	imports map[string]map[string]bool

	records  map[reflect.Type]*record
	ordered  []*record
	classes  []*stubClass
	iterator string // the name of the class of Go's iterators, once one is used

	receiver          *stubClass // whose methods are being written
	acceptsCoroutines bool       // from the callbacks of the function that is being written
}

// A stubClass is the class of an exposed object.
type stubClass struct {
	Exposed
	name string
}

func (s *stub) text() string {
	s.imports = map[string]map[string]bool{}
	var doc string
	var values, blocks []string
	for _, g := range s.module.grants {
		values = append(values, s.variable(g.member, s.classOf(g.Exposed).name))
	}
	for _, member := range s.module.values {
		if member.name == "__doc__" && member.value.Kind() == reflect.String {
			doc = docstring(member.value.String(), "")
		} else {
			values = append(values, s.variable(member.name, s.typeOfValue(member.value, member.name)))
		}
	}
	for _, d := range slices.SortedStableFunc(slices.Values(s.module.exceptions), func(a, b *declaration) int { return a.depth - b.depth }) {
		blocks = append(blocks, s.exception(d))
	}
	var functions []string
	for _, f := range s.module.functions {
		functions = append(functions, s.function(f, "", ""))
	}
	for i := 0; i < len(s.classes); i++ { // writing one can find another
		blocks = append(blocks, s.class(s.classes[i]))
	}
	var records []string
	for i := 0; i < len(s.ordered); i++ {
		records = append(records, s.typedDict(s.ordered[i]))
	}
	iterator := s.iteratorClass()
	all := slices.Concat([]string{doc, s.importLines(), iterator}, records, blocks, []string{strings.Join(values, "")}, functions)
	return strings.Join(slices.DeleteFunc(all, func(block string) bool { return block == "" }), "\n")
}

// use returns how to refer to a name from another module, which it imports under an alias if the stub hides it.
func (s *stub) use(module, name string) string {
	alias := name
	for s.taken[alias] {
		alias = "_" + alias
	}
	if module == "builtins" && alias == name {
		return name
	}
	if s.imports[module] == nil {
		s.imports[module] = map[string]bool{}
	}
	if alias == name {
		s.imports[module][name] = true
	} else {
		s.imports[module][name+" as "+alias] = true
	}
	return alias
}

func (s *stub) importLines() string {
	var lines strings.Builder
	for _, module := range slices.Sorted(maps.Keys(s.imports)) {
		fmt.Fprintf(&lines, "from %s import %s\n", module, strings.Join(slices.Sorted(maps.Keys(s.imports[module])), ", "))
	}
	return lines.String()
}

// claim returns a new name for a class.
func (s *stub) claim(wanted string) string {
	name := wanted
	for n := 2; s.taken[name] || !isIdentifier(name); n++ {
		name = wanted + strconv.Itoa(n)
	}
	s.taken[name] = true
	return name
}

// unlessKeyword comments out a definition that only getattr could reach.
func unlessKeyword(name, definition string) string {
	if isIdentifier(name) {
		return definition
	}
	return "# " + strings.ReplaceAll(strings.TrimSuffix(definition, "\n"), "\n", "\n# ") + "\n"
}

func (s *stub) variable(name, typ string) string { return unlessKeyword(name, name+": "+typ+"\n") }

// suite returns the body of a definition, from its colon on.
func suite(indent, doc string, lines ...string) string {
	if doc == "" && len(lines) == 0 {
		return ": ...\n"
	}
	return ":\n" + docstring(doc, indent+"    ") + strings.Join(lines, "")
}

// docstring returns nothing for an empty text.
func docstring(text, indent string) string {
	if text == "" {
		return ""
	}
	lines := strings.Split(strings.ToValidUTF8(text, "\uFFFD"), "\n")
	for i, line := range lines {
		quoted := strconv.Quote(strings.TrimSuffix(line, "\r"))
		line = quoted[1 : len(quoted)-1]
		if !strings.Contains(line, `\"\"`) && !strings.HasSuffix(line, `"`) {
			line = strings.ReplaceAll(line, `\"`, `"`)
		}
		if lines[i] = line; i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return indent + `"""` + strings.Join(lines, "\n") + "\"\"\"\n"
}

func (s *stub) exception(d *declaration) string {
	var base string
	if d.parent == nil {
		base = s.use("builtins", d.builtInBase().Name)
	} else {
		base = d.parent.name
	}
	var lines []string
	for _, f := range d.attributes() {
		s.taken[f.name.Text()] = true
		typ := indirect(reflect.TypeOf(d.As)).FieldByIndex(f.index).Type
		lines = append(lines, "    "+s.variable(f.name.Text(), s.typeOf(typ, toPython, d.name+" "+f.name.Text())))
	}
	return unlessKeyword(d.name, "class "+d.name+"("+base+")"+suite("", d.Doc, lines...))
}

func (s *stub) classOf(e Exposed) *stubClass {
	if i := slices.IndexFunc(s.classes, func(c *stubClass) bool {
		return c.value.Type() == e.value.Type() && c.methods.shape == e.methods.shape
	}); i >= 0 {
		return s.classes[i]
	}
	s.classes = append(s.classes, &stubClass{e, s.claim(e.methods.class)})
	return s.classes[len(s.classes)-1]
}

func (s *stub) class(c *stubClass) string {
	s.receiver = c
	defer func() { s.receiver = nil }()
	var lines []string
	for _, f := range c.methods.functions {
		s.taken[f.name] = true
		lines = append(lines, s.function(f, "self", "    "))
	}
	return "class " + c.name + suite("", "", lines...)
}

// function returns a def. One that takes a struct as a dict or as keywords has two.
func (s *stub) function(f *function, first, indent string) string {
	keyword := "def "
	if s.acceptsCoroutines = f.Async; f.Async {
		keyword = "async def "
	}
	def := func(params string) string {
		return indent + keyword + f.name + "(" + params + ") -> " + s.resultOf(f.results, toPython, f.name+" result") + suite(indent, f.Doc)
	}
	format := func(name string, typ reflect.Type, fallback string) string {
		annotation := s.typeOf(typ, fromPython, f.name+" "+strings.TrimLeft(name, "*"))
		switch {
		case strings.HasPrefix(name, "**") && s.records[typ] == nil:
			annotation = s.use("typing", "Any")
		case strings.HasPrefix(name, "**"):
			annotation = s.use("typing", "Unpack") + "[" + annotation + "]"
		case fallback == "None" && !strings.HasSuffix(annotation, "None"):
			annotation += " | None = None"
		case fallback != "":
			annotation += " = " + fallback
		}
		return name + ": " + annotation
	}
	if f.named != nil || !f.spreadsRecord() {
		return unlessKeyword(f.name, def(f.parameterList(first, f.spreadsRecord(), format)))
	}
	overload := indent + "@" + s.use("typing", "overload") + "\n"
	return unlessKeyword(f.name, overload+def(f.parameterList(first, true, format))+overload+def(f.parameterList(first, false, format)))
}

func (s *stub) typedDict(r *record) string {
	var lines, entries []string
	hasPlainKeys, flow := true, r.flow()
	for _, f := range formOf(r.typ).fields {
		name := f.name.Text()
		typ := s.typeOfField(r, f)
		switch {
		case flow == toPython && (f.omitEmpty || f.omitZero):
			typ = s.use("typing", "NotRequired") + "[" + typ + "]"
		case flow == fromPython && f.isRequired:
			typ = s.use("typing", "Required") + "[" + typ + "]"
		}
		s.taken[name], hasPlainKeys = true, hasPlainKeys && isIdentifier(name) && !strings.HasPrefix(name, "__")
		lines, entries = append(lines, "    "+name+": "+typ+"\n"), append(entries, "    "+strconv.Quote(name)+": "+typ+",\n")
	}
	base, total := s.use("typing", "TypedDict"), ""
	if flow == fromPython {
		total = ", total=False"
	}
	if hasPlainKeys {
		return "class " + r.name + "(" + base + total + ")" + suite("", "", lines...)
	}
	return fmt.Sprintf("%s = %s(%q, {\n%s}%s)\n", r.name, base, r.name, strings.Join(entries, ""), total)
}
