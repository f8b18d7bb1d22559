package pickle

import (
	"math"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// A global names a class or function.
type global struct{ module, name object.Value }

// translate applies a pair of the tables of names that differ between Python 2 and 3.
func (g global) translate(t *object.Thread, nameTable, moduleTable *object.Str) (global, error) {
	renamed, err := lookUpIn(t, "_compat_pickle", nameTable, t.Pack(g.module, g.name))
	if err != nil {
		return g, err
	}
	if renamed.IsNull() {
		renamed, err = lookUpIn(t, "_compat_pickle", moduleTable, g.module)
		return global{renamed.Or(g.module), g.name}, err
	}
	return globalOf(t, renamed, object.RuntimeError)
}

// lookUpIn returns an entry of a module's table, or null.
func lookUpIn(t *object.Thread, module string, table *object.Str, key object.Value) (object.Value, error) {
	mapping, err := t.ImportAttr(module, table)
	if err != nil {
		return object.Null, err
	}
	if d, ok := object.AsPlainDict(mapping); ok {
		return d.Get(t, key)
	}
	return t.LookupItem(mapping, key)
}

func globalOf(t *object.Thread, pair object.Value, complaint *object.Type) (global, error) {
	if items, _ := pair.ExactItems(); len(items) == 2 && items[0].IsA(object.StrType) && items[1].IsA(object.StrType) {
		return global{items[0], items[1]}, nil
	}
	return global{}, t.Errorf(complaint, "%s is not a 2-tuple of strings", pair)
}

func importModule(t *object.Thread, name object.Value) (object.Value, error) {
	s, ok := object.AsStr(name)
	switch {
	case !ok:
		return object.Null, t.TypeErrorf("module name must be a string")
	case s.Len() == 0:
		return object.Null, t.ValueErrorf("Empty module name")
	}
	return t.Import(s.Text())
}

// follow gets each attribute of a path in turn.
func follow(t *object.Thread, v object.Value, path []string) (_ object.Value, err error) {
	for i := 0; i < len(path) && err == nil; i++ {
		v, err = t.GetAttr(v, t.NewStr(path[i]))
	}
	return v, err
}

// moduleOf returns the name of the module that holds v at a path.
func moduleOf(t *object.Thread, v object.Value, path []string) (object.Value, error) {
	module, err := t.LookupAttr(v, names.__module__)
	if err != nil || !module.IsAbsent() {
		return module, err
	}
	modules := t.Interp.Modules.Copy(t)
	t.Hold(modules.Value())
	for name, module := range modules.All() {
		if s, ok := object.AsStr(name); !ok || module.IsNone() || s.Text() == "__main__" || s.Text() == "__mp_main__" {
			continue
		}
		found, err := follow(t, module, path)
		if found == v || err != nil && !object.Matches(err, object.AttributeError) {
			return name, err
		}
	}
	return names.__main__.Value(), nil
}

// locate returns the global by which v can be imported, and the parts of its name. name may be null.
func locate(t *object.Thread, v, name object.Value) (g global, path []string, err error) {
	if name.IsNull() {
		if name, err = t.LookupAttr(v, names.__qualname__); err == nil && name.IsNull() {
			name, err = t.GetAttr(v, names.__name__)
		}
		if err != nil {
			return g, nil, err
		}
	}
	text, ok := object.AsStr(name)
	if !ok {
		return g, nil, t.TypeErrorf("must be str, not %s", name.TypeName())
	}
	if path = strings.Split(text.Text(), "."); slices.Contains(path, "<locals>") {
		return g, nil, t.Errorf(picklingError, "Can't pickle local object %s", v)
	}
	g.name = name
	if g.module, err = moduleOf(t, v, path); err != nil {
		return g, nil, err
	}
	return g, path, g.verify(t, v, path)
}

// verify checks that importing g gives v.
func (g global) verify(t *object.Thread, v object.Value, path []string) error {
	module, err := importModule(t, g.module)
	defer t.Release(t.HoldError(err))
	if object.Matches(err, object.ImportError) || object.Matches(err, object.ValueError) {
		reason, failure := t.StrText(t.Exception(err).Value())
		if failure != nil {
			return failure
		}
		return inContext(t, t.Errorf(picklingError, "Can't pickle %s: %s", v, reason), err)
	}
	if err != nil {
		return err
	}
	switch found, err := follow(t, module, path); {
	case object.Matches(err, object.AttributeError):
		t.HoldError(err)
		return inContext(t, t.Errorf(picklingError, "Can't pickle %s: it's not found as %s", v, g.dotted()), err)
	case err == nil && found != v:
		return t.Errorf(picklingError, "Can't pickle %s: it's not the same object as %s", v, g.dotted())
	default:
		return err
	}
}

// dotted joins the parts of g, which are known to be strs.
func (g global) dotted() string {
	return object.Unchecked[object.Str](g.module).Text() + "." + object.Unchecked[object.Str](g.name).Text()
}

func (p *pickler) saveClass(t *object.Thread, cls object.Value) error {
	for _, singleton := range []object.Value{object.None, object.Ellipsis, object.NotImplemented} {
		if cls == singleton.Type().Value() { // which no module holds by its name
			return p.saveCall(t, cls, object.TypeType.Value(), singleton)
		}
	}
	return p.saveGlobal(t, cls, object.Null)
}

// saveGlobal saves v by its name, which may be null.
func (p *pickler) saveGlobal(t *object.Thread, v, name object.Value) error {
	g, path, err := locate(t, v, name)
	if err != nil {
		return err
	}
	if p.protocol >= 2 {
		code, err := lookUpIn(t, "copyreg", names._extension_registry, t.Pack(g.module, g.name))
		if err != nil {
			return err
		}
		if !code.IsNull() {
			return p.saveExtension(t, code)
		}
	}
	if p.protocol >= 4 {
		err = p.saveAll(t, g.module, g.name)
		p.out.op(opStackGlobal)
	} else {
		err = p.savePath(t, g.module, path)
	}
	p.memoize(v)
	return err
}

func (p *pickler) saveExtension(t *object.Thread, code object.Value) error {
	switch n, err := t.ToInt(code); {
	case err != nil:
		return err
	case n <= 0 || n > math.MaxInt32:
		return t.Errorf(object.RuntimeError, "extension code %d is out of range", n)
	case n <= math.MaxUint8:
		p.out.number(opExt1, uint64(n))
	case n <= math.MaxUint16:
		p.out.number(opExt2, uint64(n))
	default:
		p.out.number(opExt4, uint64(n))
	}
	return nil
}

// savePath saves a global for a protocol without dotted names, as nested calls of getattr.
func (p *pickler) savePath(t *object.Thread, module object.Value, path []string) error {
	getattr, err := t.ImportAttr("builtins", names.getattr)
	if err != nil {
		return err
	}
	for range path[1:] {
		if err := p.save(t, getattr); err != nil {
			return err
		}
		if p.protocol < 2 {
			p.out.op(opMark)
		}
	}
	if err := p.saveTopLevel(t, global{module, t.Text(path[0])}); err != nil {
		return err
	}
	for _, name := range path[1:] {
		if err := p.save(t, t.Text(name)); err != nil {
			return err
		}
		if p.protocol < 2 {
			p.out.op(opTuple)
		} else {
			p.out.op(opTuple2)
		}
		p.out.op(opReduce)
	}
	return nil
}

func (p *pickler) saveTopLevel(t *object.Thread, g global) (err error) {
	if p.fixImports {
		if g, err = g.translate(t, names.REVERSE_NAME_MAPPING, names.REVERSE_IMPORT_MAPPING); err != nil {
			return err
		}
	}
	module, err := p.encodeIdentifier(t, g.module, "module")
	if err != nil {
		return err
	}
	name, err := p.encodeIdentifier(t, g.name, "global")
	if err != nil {
		return err
	}
	return p.out.line(t, opGlobal, module+"\n"+name)
}

func (p *pickler) encodeIdentifier(t *object.Thread, identifier object.Value, kind string) (string, error) {
	s, ok := object.AsStr(identifier)
	if !ok {
		return "", t.Errorf(object.RuntimeError, "%s identifier must be a str, not %s", kind, identifier.TypeName())
	}
	encoding := "ascii"
	if p.protocol == 3 {
		encoding = "utf-8"
	}
	_, err := t.Encode(s, encoding, "")
	if object.Matches(err, object.UnicodeEncodeError) {
		err = inContext(t, t.Errorf(picklingError, "can't pickle %s identifier %s using pickle protocol %d", kind, identifier, p.protocol), err)
	}
	return s.Text(), err
}

//py:method find_class(module_name, global_name, /)
//py:doc Return the class or function that a pickle names. A subclass may override it to restrict them.
func (u *unpickler) findClass(t *object.Thread, moduleName, globalName object.Value) (_ object.Value, err error) {
	if err := t.Audit("pickle.find_class", moduleName, globalName); err != nil {
		return object.Null, err
	}
	g := global{moduleName, globalName}
	if u.protocol < 3 && u.fixImports {
		if g, err = g.translate(t, names.NAME_MAPPING, names.IMPORT_MAPPING); err != nil {
			return object.Null, err
		}
	}
	module, err := importModule(t, g.module)
	if err != nil {
		return object.Null, err
	}
	name, err := t.AttrName(g.name)
	if err != nil {
		return object.Null, err
	}
	if u.protocol < 4 || !strings.Contains(name.Text(), ".") {
		return t.GetAttr(module, name)
	}
	found, err := follow(t, module, strings.Split(name.Text(), "."))
	if object.Matches(err, object.AttributeError) {
		err = inContext(t, t.Errorf(object.AttributeError, "Can't resolve path %s on module %s", g.name, g.module), err)
	}
	return found, err
}

// resolve calls find_class, which may be overridden.
func (u *unpickler) resolve(t *object.Thread, g global) (object.Value, error) {
	return t.CallMethod(u.Value(), names.find_class, g.module, g.name)
}

// extension returns the global that copyreg has under a code.
func (u *unpickler) extension(t *object.Thread, code int32) (object.Value, error) {
	if code <= 0 {
		return object.Null, t.Errorf(unpicklingError, "EXT specifies code <= 0")
	}
	key := object.Int(code)
	if v, err := lookUpIn(t, "copyreg", names._extension_cache, key); err != nil || !v.IsNull() {
		return v, err
	}
	pair, err := lookUpIn(t, "copyreg", names._inverted_registry, key)
	if err != nil {
		return object.Null, err
	}
	if pair.IsNull() {
		return object.Null, t.ValueErrorf("unregistered extension code %d", code)
	}
	g, err := globalOf(t, pair, object.ValueError)
	if err != nil {
		return object.Null, err
	}
	v, err := u.resolve(t, g)
	if err != nil {
		return object.Null, err
	}
	cache, err := t.ImportAttr("copyreg", names._extension_cache)
	if err != nil {
		return object.Null, err
	}
	return v, t.SetItem(cache, key, v)
}
