package object

import (
	"fmt"
	"strings"
)

// FuncDef describes a native function or method. Command pygen writes it.
type FuncDef struct {
	Name      string
	Signature string // __text_signature__
	Doc       string
	Kind      FuncKind
	// IsHosted says that the embedding program supplied it.
	IsHosted bool
	// Call receives as self the instance, the class, or the module. An instance is of the right class.
	Call CallFunc
}

// splitDoc returns the signature and the docstring that Python sees of a native function or type.
// A doc that starts with a line "(PARAMETERS)" and a line "--" overrides the declared signature.
func splitDoc(declared, doc string) (signature, text string) {
	if head, rest, ok := strings.Cut(doc, ")\n--"); ok && strings.HasPrefix(head, "(") {
		return head + ")", strings.TrimPrefix(rest, "\n")
	}
	return declared, doc
}

func (def *FuncDef) textSignature() string {
	signature, _ := splitDoc(def.Signature, def.Doc)
	return signature
}

// signatureWithoutModule is for a function that is not bound to a module.
func (def *FuncDef) signatureWithoutModule() string {
	return strings.NewReplacer("$module, /, ", "", "$module, /", "", "$module, ", "", "$module", "").Replace(def.textSignature())
}

func (def *FuncDef) docString() string {
	_, text := splitDoc(def.Signature, def.Doc)
	return text
}

// FuncKind says what a native function is bound to.
type FuncKind uint8

// The kinds of native function.
const (
	KindMethod FuncKind = iota
	KindClassMethod
	KindStaticMethod
	KindFunction
	kindConstructor // the __new__ of a built-in type
)

// GetterDef describes a computed attribute of a native type. Command pygen writes it.
type GetterDef struct {
	Name    string
	Doc     string
	Get     UnaryFunc
	Set     func(t *Thread, self, value Value) error // nil if read-only; a null value deletes
	IsField bool                                     // it is a struct field, which Python calls a member
}

// Builtin is a native function, bound to its module or to an instance.
//
//py:type builtin_function_or_method weakref
type Builtin struct {
	Header
	Def  *FuncDef `walk:"shared" copy:"more"`
	Self Value

	assignedModule *Cell // holds __module__ once that is set; a pointer keeps the struct in its size class
}

// NewBuiltin binds a native function to self, which is what def expects.
func (t *Thread) NewBuiltin(def *FuncDef, self Value) *Builtin {
	return &Builtin{Header: t.Header(BuiltinType), Def: def, Self: self}
}

//py:slot Call
func (b *Builtin) call(t *Thread, args Args) (Value, error) {
	return b.Def.Call(t, b.Self, args.Values, args.Keywords)
}

// module returns the module that the function belongs to, if it is not a method.
func (b *Builtin) module() (*Module, bool) {
	if b.Def.Kind != KindFunction || b.Self.IsNull() {
		return nil, false
	}
	return AsModule(b.Self)
}

//py:getter __globals__
func (b *Builtin) globals(t *Thread) (Value, error) {
	if m, ok := AsModule(b.Self.Or(None)); ok && m.def != nil && m.def.ReplacesSource {
		return m.Dict(t).Value(), nil
	}
	return Null, t.NoAttribute(b.Value(), names.__globals__)
}

//py:getter __self__
func (b *Builtin) receiver() Value {
	if b.Def.Kind == KindStaticMethod {
		return None
	}
	return b.Self.Or(None)
}

//py:getter __module__
func (b *Builtin) moduleName(t *Thread) Value {
	switch m, ok := b.module(); {
	case b.assignedModule != nil:
		return b.assignedModule.Contents.Or(None)
	case !ok:
		return None
	case m.def != nil:
		return t.Text(m.def.Name)
	default:
		return m.Get(names.__name__).Or(None)
	}
}

//py:setter __module__
func (b *Builtin) setModuleName(t *Thread, name Value) error {
	if b.IsShared() {
		return t.Errorf(AttributeError, "cannot set '__module__' of %s(), which all interpreters share", b.qualName())
	}
	b.assignedModule = t.NewCell(name)
	return nil
}

//py:getter __name__
func (b *Builtin) name() string { return b.Def.Name }

//py:getter __qualname__
func (b *Builtin) qualName() string {
	if b.isFunction() {
		return b.Def.Name
	}
	owner, ok := AsType(b.Self)
	if !ok {
		owner = b.Self.Type()
	}
	return owner.QualName() + "." + b.Def.Name
}

func (b *Builtin) isFunction() bool {
	_, ok := b.module()
	return ok || b.Self.IsNull()
}

//py:getter __doc__
func (b *Builtin) doc(t *Thread) Value { return t.textOrNone(b.Def.docString()) }

//py:getter __text_signature__
func (b *Builtin) signature(t *Thread) Value {
	if b.Def.Kind == KindFunction && b.Self.IsNull() {
		return t.textOrNone(b.Def.signatureWithoutModule())
	}
	return t.textOrNone(b.Def.textSignature())
}

func (t *Thread) textOrNone(text string) Value {
	if text == "" {
		return None
	}
	return t.Text(text)
}

//py:slot Repr
func (b *Builtin) repr(t *Thread) string {
	if b.isFunction() {
		return fmt.Sprintf("<built-in function %s>", b.Def.Name)
	}
	return fmt.Sprintf("<built-in method %s of %s object at %#x>", b.Def.Name, b.Self.TypeName(), t.Address(b.Self))
}

//py:slot Compare
func (b *Builtin) compare(other Value, op CompareOp) Value {
	c, ok := AsBuiltin(other)
	if !ok || !op.IsEquality() {
		return NotImplemented
	}
	return Bool((b.Def == c.Def && b.Self == c.Self) == (op == OpEq))
}

//py:slot Hash
func (b *Builtin) hash(t *Thread) int64 {
	return t.IdentityHash(b.Self.Or(None)) ^ int64(hashString(b.Def.Name))
}

//py:method __reduce__()
func (b *Builtin) reduce(t *Thread) (Value, error) {
	if b.isFunction() {
		return t.Text(b.Def.Name), nil
	}
	return t.reduceToAttribute(b.Self, t.Text(b.Def.Name))
}

// nativeMethod is a native function that behaves like one written in Python.
//
//py:type native_function method dict weakref
type nativeMethod struct {
	Header
	def   *FuncDef `walk:"shared" copy:"shared"`
	owner *Type    // the first class made with it in its namespace, or nil
}

// NewNativeMethod returns a function that binds like a Python function, so that any self arrives
// as its first argument. It serves classes that each interpreter makes over a shared table.
func (t *Thread) NewNativeMethod(def *FuncDef) Value {
	m := New[nativeMethod](t, nativeMethodType)
	m.def = def
	return m.Value()
}

//py:slot Call
func (m *nativeMethod) call(t *Thread, args Args) (Value, error) {
	return m.def.Call(t, Null, args.Values, args.Keywords)
}

//py:slot DescrGet
func (m *nativeMethod) get(t *Thread, instance Value, _ *Type) Value {
	if instance.IsNull() {
		return m.Value()
	}
	return t.NewMethod(m.Value(), instance).Value()
}

//py:getter __name__
func (m *nativeMethod) name() string { return m.def.Name }

//py:getter __qualname__
//py:method __reduce__()
func (m *nativeMethod) qualName() string {
	if m.owner == nil {
		return m.def.Name
	}
	return m.owner.QualName() + "." + m.def.Name
}

//py:getter __module__
func (m *nativeMethod) moduleName(t *Thread) Value {
	if m.owner == nil {
		return None
	}
	return t.textOrNone(m.owner.ModuleName())
}

//py:getter __doc__
func (m *nativeMethod) doc(t *Thread) Value { return t.textOrNone(m.def.docString()) }

//py:getter __text_signature__
func (m *nativeMethod) signature(t *Thread) Value {
	return t.textOrNone(m.def.signatureWithoutModule())
}

//py:slot Repr
func (m *nativeMethod) repr(t *Thread) string {
	return fmt.Sprintf("<function %s at %#x>", m.qualName(), t.Address(m.Value()))
}

var classGetItemSignature = Signature{Name: "__class_getitem__", Params: []string{"object"}, PositionalOnly: 1, Positional: 1, Required: 1}

// ClassGetItem is the __class_getitem__ of every generic built-in type.
func ClassGetItem(t *Thread, cls Value, args []Value, keywords *Tuple) (Value, error) {
	var bound [1]Value
	if _, _, err := classGetItemSignature.Bind(t, bound[:], args, keywords); err != nil {
		return Null, err
	}
	return t.NewGenericAlias(cls, bound[0]), nil
}
