package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A path leads to a value in a mapping: a str, and then strs and ints.
type path []schema.Ref

func (c *compiler) paths(alias object.Value) (all []path) {
	for _, p := range c.Paths(alias) {
		all = append(all, p)
	}
	return all
}

func (p path) describe(table *schema.Table) string {
	steps := make([]string, len(p))
	for i, ref := range p {
		if name, ok := object.AsStr(table.At(ref)); ok {
			steps[i] = "'" + name.Text() + "'"
		} else {
			steps[i] = strconv.FormatInt(table.At(ref).SmallInt(), 10)
		}
	}
	return strings.Join(steps, ".")
}

// locate puts the lines of err at the end of the path.
func (p path) locate(s *state, err error) error {
	for _, ref := range slices.Backward(p) {
		err = failure.At(s.T, err, s.at(ref))
	}
	return err
}

// fieldSource returns what to read fields from. Its value is null if v is no mapping and attributes may not be read.
func (s *state) fieldSource(v object.Value, isStrict, fromAttributes bool) (mapping, error) {
	m, ok, err := s.asMapping(v, isStrict)
	if fromAttributes && m.dict == nil { // a subclass of dict is then read as a dict, whatever it overrides
		m.dict, _ = object.AsDict(v)
	}
	switch {
	case ok || err != nil:
		return m, err
	case !fromAttributes || s.Kind != input.Python:
		return mapping{}, nil
	}
	switch v.Type().ModuleName() {
	case "builtins", "datetime", "collections":
		return m, failure.New(s.T, failure.ModelAttributesType, v)
	}
	m.isAttributes = true
	return m, nil
}

// find returns the value at the first of the paths that has one, or null.
func (m *mapping) find(s *state, paths []path) (v object.Value, _ path, err error) {
	for _, p := range paths {
		if m.dict != nil {
			v = m.dict.GetStr(s.str(p[0]))
		} else {
			v, err = m.get(s.T, s.str(p[0]))
		}
		for i := 1; i < len(p) && err == nil && !v.IsNull(); i++ {
			v, err = m.follow(s, v, s.at(p[i]))
		}
		if err != nil {
			if m.isAttributes {
				err = failure.Caused(s.T, failure.GetAttributeError, m.value, err)
			}
			return object.Null, p, err
		}
		if !v.IsNull() {
			if s.Kind == input.Strings {
				err = checkStrings(s.T, v)
			}
			return v, p, err
		}
	}
	return object.Null, nil, nil
}

func (m *mapping) get(t *object.Thread, key *object.Str) (object.Value, error) {
	if m.isAttributes {
		return t.LookupAttr(m.value, key)
	}
	v, err := t.CallMethod(m.value, names.get, key.Value(), schema.Undefined)
	if v == schema.Undefined {
		return object.Null, nil
	}
	return v, err
}

// follow takes one more step of a path.
func (m *mapping) follow(s *state, v, step object.Value) (object.Value, error) {
	t := s.T
	defer t.Release(t.Hold(v))
	if name, ok := object.AsStr(step); ok && m.isAttributes && !v.IsA(object.DictType) {
		return t.LookupAttr(v, name)
	}
	if v.IsA(object.StrType) {
		return object.Null, nil
	}
	v, err := t.GetItem(v, step)
	if failure.IsOrdinary(err) {
		return object.Null, nil
	}
	return v, err
}

// A field is a named part of a model, a typed dict, a dataclass or a signature.
type field struct {
	name  schema.Ref
	node  node
	paths []path // its aliases, and last its name
}

// field reads the common keys. The heading explains an error in its schema.
func (c *compiler) field(name *object.Str, d schema.Dict, aliasKey *object.Str, config schema.Dict, heading string) field {
	f := field{name: c.KeepName(name), node: anyNode{}}
	if d.Need(names.schema); c.Err != nil {
		return f
	}
	if f.node = c.child(d, names.schema, config); c.Err != nil {
		c.explain(fmt.Sprintf(heading, name.Text()))
	}
	if alias := d.Get(aliasKey); !alias.IsAbsent() {
		f.paths = c.paths(alias)
	}
	f.paths = append(f.paths, path{f.name})
	c.Fail(c.Table.Spend(c.T, nodeSize))
	return f
}

// naming says how fields are found, and what their errors are called.
type naming struct {
	byAlias, byName           bool
	locatesByAlias            bool
	aliasSetting, nameSetting schema.Flag // for repr
}

func namingOf(d, config schema.Dict) naming {
	byAlias, byName := d.Setting(config, names.validate_by_alias), d.Setting(config, names.validate_by_name)
	return naming{byAlias.Or(true), byName.Or(false), config.Flag(names.loc_by_alias).Or(true), byAlias, byName}
}

// in applies the caller's choices.
func (n naming) in(s *state) (naming, error) {
	n.byAlias, n.byName = s.byAlias.Or(n.byAlias), s.byName.Or(n.byName)
	if n.byAlias || n.byName {
		return n, nil
	}
	const complaint = "`validate_by_name` and `validate_by_alias` cannot both be set to `False`."
	if release.Is212(s.T) {
		return n, schema.Errorf(s.T, complaint)
	}
	return n, s.T.ValueErrorf(complaint)
}

func (n naming) paths(f *field) []path {
	switch last := len(f.paths) - 1; {
	case !n.byAlias:
		return f.paths[last:]
	case !n.byName && last > 0:
		return f.paths[:last]
	}
	return f.paths
}

// place returns where the errors of a field belong, given where it was found, if it was.
func (n naming) place(f *field, found path) path {
	switch {
	case !n.locatesByAlias:
		return f.paths[len(f.paths)-1]
	case found == nil:
		return n.paths(f)[0]
	}
	return found
}

// usedKeys remembers which keys of a mapping were taken for fields.
type usedKeys struct {
	few  [16]*object.Str
	n    int
	many map[string]bool
}

func (u *usedKeys) add(key *object.Str) {
	if u.n < len(u.few) {
		u.few[u.n] = key
		u.n++
		return
	}
	if u.many == nil {
		u.many = map[string]bool{}
	}
	u.many[key.Text()] = true
}

func (u *usedKeys) has(key *object.Str) bool {
	for _, used := range u.few[:u.n] {
		if used.Equal(key) {
			return true
		}
	}
	return u.many[key.Text()]
}

// eachUnused visits the entries that no field took. It adds an error for a key that is no str.
func (m *mapping) eachUnused(s *state, used *usedKeys, errs *failure.Collector, visit func(key, value object.Value) error) error {
	if m.isAttributes || m.value.IsNull() {
		return nil
	}
	from, err := m.entries(s.T)
	for err == nil {
		var key, value object.Value
		if key, value, err = from.next(s); key.IsNull() {
			break
		}
		if name, ok := object.AsStr(key); !ok {
			err = errs.Reject(failure.InvalidKey, key, key)
		} else if !isUnicode(name) {
			err = failure.New(s.T, failure.StringUnicode, key)
		} else if !used.has(name) {
			err = visit(key, value)
		}
	}
	return err
}
