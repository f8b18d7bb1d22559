package ast

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// FromPython converts an instance of ast.AST to a well-formed tree with the root that mode needs.
func FromPython(t *object.Thread, node object.Value, mode syntax.Mode) (syntax.Mod, error) {
	if err := t.Audit("compile", node, object.None); err != nil {
		return nil, err
	}
	s, err := loadState(t)
	if err != nil {
		return nil, err
	}
	im := importer{t: t, state: s}
	root := loadSchema().byType[[...]reflect.Type{
		syntax.ModeExec:     reflect.TypeFor[syntax.Module](),
		syntax.ModeEval:     reflect.TypeFor[syntax.Expression](),
		syntax.ModeSingle:   reflect.TypeFor[syntax.Interactive](),
		syntax.ModeFuncType: reflect.TypeFor[syntax.FunctionType](),
	}[mode]]
	if !node.IsA(s.classes[root.index]) {
		return nil, t.TypeErrorf("expected %s node, got %s", root.name, node.Type().ShortName())
	}
	tree, err := im.node(root, node, syntax.Load)
	if err = cmp.Or(err, im.invalid); err != nil {
		return nil, err
	}
	return tree.Interface().(syntax.Mod), nil
}

type importer struct {
	t     *object.Thread
	state *state
	size  sizeBudget
	depth int

	invalid error // the first fault that validate found; a node that cannot be converted at all outranks it
}

// variant returns the position of v's class among the subclasses of an abstract one.
func (im *importer) variant(family *kind, v object.Value) (int, error) {
	classes := im.state.classes[family.index+1:][:len(family.variants)]
	for _, cls := range v.Type().MRO() {
		if i := slices.Index(classes, cls); i >= 0 {
			return i, nil
		}
	}
	return 0, im.t.TypeErrorf("expected some sort of %s, but got %s", family.name, v)
}

// node returns a pointer to the struct for v. If that is an expression, it must have the context ctx.
func (im *importer) node(k *kind, v object.Value, ctx syntax.Context) (reflect.Value, error) {
	t := im.t
	defer t.Release(t.Hold(v))
	if k.variants != nil {
		i, err := im.variant(k, v)
		if err != nil {
			return reflect.Value{}, err
		}
		k = k.variants[i]
	}
	if im.depth++; im.depth > syntax.MaxDepth {
		return reflect.Value{}, t.Errorf(object.RecursionError, "maximum recursion depth exceeded while traversing '%s' node", k.name)
	}
	node := reflect.New(k.goType)
	err := im.size.addNode(t)
	t.HoldError(im.invalid)
	if err == nil && k.located {
		err = im.position(k, v, node.Elem().Field(0).Addr().Interface().(*syntax.Pos))
	}
	var inElement error // a comprehension's generators are judged before its element
	for i, earlier := 0, im.invalid; i < len(k.fields) && err == nil; i++ {
		f := &k.fields[i]
		t.HoldError(im.invalid)
		if f.name.Text() == "generators" {
			inElement, im.invalid = im.invalid, earlier
		}
		err = im.field(k, f, v, node.Elem().Field(f.index), contextOf(k, f, ctx))
	}
	if err == nil && im.invalid == nil {
		im.invalid = cmp.Or(validate(t, node.Interface(), ctx), inElement)
	}
	im.depth--
	return node, err
}

func (im *importer) position(k *kind, v object.Value, pos *syntax.Pos) error {
	numbers := [...]*int32{&pos.Line, &pos.Col, &pos.EndLine, &pos.EndCol}
	for i, name := range positionNames {
		value, err := im.t.LookupAttr(v, name)
		switch {
		case err != nil:
		case value.IsAbsent() && i >= 2 && k.hasOptionalEnd():
			*numbers[i] = *numbers[i-2]
		case value.IsNull():
			err = im.missing(name, k.family())
		default:
			*numbers[i], err = im.integer(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) missing(name *object.Str, k *kind) error {
	return im.t.TypeErrorf(`required field "%s" missing from %s`, name, k.name)
}

func (im *importer) integer(v object.Value) (int32, error) {
	if !v.IsInt() {
		return 0, im.t.ValueErrorf("invalid integer value: %s", v)
	}
	return im.t.ToInt32(v)
}

func (im *importer) field(k *kind, f *field, node object.Value, dst reflect.Value, ctx syntax.Context) error {
	switch v, err := im.t.LookupAttr(node, f.name); {
	case err != nil, v.IsNull() && f.list:
		return err
	case f.list:
		return im.list(k, f, v, dst, ctx)
	case v.IsAbsent() && f.optional:
		return nil
	case v.IsNull():
		return im.missing(f.name, k)
	case v.IsNone() && (f.form == formIdentifier || f.form == formNode && f.kind.variants != nil):
		return im.t.ValueErrorf("field '%s' is required for %s", f.name, k.name)
	default:
		return im.element(f, v, dst, ctx)
	}
}

func (im *importer) list(k *kind, f *field, v object.Value, dst reflect.Value, ctx syntax.Context) error {
	t := im.t
	list, ok := object.AsList(v)
	if !ok {
		return t.TypeErrorf(`%s field "%s" must be a list, not a %s`, k.name, f.name, v.Type().ShortName())
	}
	defer t.Release(t.Hold(v))
	n := len(list.Items)
	if n > 0 {
		dst.Set(reflect.MakeSlice(dst.Type(), n, n))
	}
	for i := range n {
		var err error
		switch item := list.Items[i]; {
		case item.IsNone() && f.optional:
		case item.IsNone() && f.kind != nil && f.kind.name.Text() == "expr":
			err = t.ValueErrorf("None disallowed in expression list")
		case item.IsNone() && f.kind != nil && f.kind.name.Text() == "stmt":
			err = t.ValueErrorf("None disallowed in statement list")
		default:
			err = im.element(f, item, dst.Index(i), ctx)
		}
		if err != nil {
			return err
		}
		if len(list.Items) != n {
			return t.Errorf(object.RuntimeError, `%s field "%s" changed size during iteration`, k.name, f.name)
		}
	}
	return nil
}

func (im *importer) element(f *field, v object.Value, dst reflect.Value, ctx syntax.Context) error {
	switch f.form {
	case formNode:
		node, err := im.node(f.kind, v, ctx)
		if err == nil {
			dst.Set(node)
		}
		return err
	case formEnum:
		i, err := im.variant(f.kind, v)
		dst.SetUint(uint64(i))
		return err
	case formInt:
		n, err := im.integer(v)
		dst.SetInt(int64(n))
		return err
	case formConstant:
		return im.constant(v, dst)
	}
	switch {
	case !v.Is(object.StrType) && f.form == formIdentifier:
		return im.t.TypeErrorf("AST identifier must be of type str")
	case !v.Is(object.StrType):
		return im.t.TypeErrorf("AST string must be of type str")
	case dst.Kind() == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
	}
	reflect.Indirect(dst).SetString(object.Unchecked[object.Str](v).Text())
	return nil
}

func (im *importer) constant(v object.Value, dst reflect.Value) error {
	if err := im.checkConstant(v); err != nil {
		return err
	}
	c, err := vm.ToConst(im.t, v)
	if err == nil {
		dst.Set(reflect.ValueOf(c))
	}
	return err
}

func (im *importer) checkConstant(v object.Value) error {
	t := im.t
	switch v.Type() {
	case object.NoneType, object.EllipsisType, object.BoolType, object.IntType, object.FloatType,
		object.ComplexType, object.StrType, object.BytesType:
		return nil
	case object.TupleType, object.FrozenSetType:
	default:
		return t.TypeErrorf("got an invalid type in Constant: %s", v.Type().ShortName())
	}
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	for item, err := range t.Items(v) {
		if err == nil {
			err = im.size.addNode(t)
		}
		if err == nil {
			err = im.checkConstant(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
