package object

// FuncDef describes a native function or method. Command pygen writes it.
type FuncDef struct {
	Name      string
	Signature string // __text_signature__
	Doc       string
	Kind      FuncKind
	// Call receives as self the instance, the class, or the module. An instance is of the right class.
	Call CallFunc
}

// FuncKind says what a native function is bound to.
type FuncKind uint8

// The kinds of native function.
const (
	KindMethod FuncKind = iota
	KindClassMethod
	KindStaticMethod
	KindFunction
)

// GetterDef describes a computed attribute of a native type. Command pygen writes it.
type GetterDef struct {
	Name    string
	Get     UnaryFunc
	Set     func(t *Thread, self, value Value) error // nil if read-only; a null value deletes
	IsField bool                                     // it is a struct field, which Python calls a member
}

// Builtin is a native function, bound to its module or to an instance.
//
//py:type builtin_function_or_method weakref
type Builtin struct {
	Header
	Def  *FuncDef `walk:"-"`
	Self Value
}

// NewBuiltin binds a native function to self, which is what def expects.
func (t *Thread) NewBuiltin(def *FuncDef, self Value) *Builtin {
	return &Builtin{t.Header(BuiltinType), def, self}
}

//py:slot Call
func (b *Builtin) call(t *Thread, args Args) (Value, error) {
	return b.Def.Call(t, b.Self, args.Values, args.Keywords)
}

// MethodDescriptor is an unbound method of a native type.
//
//py:type method_descriptor method
type MethodDescriptor struct {
	Header
	Owner *Type    `py:"__objclass__"`
	Def   *FuncDef `walk:"-"`
}

// GetterDescriptor is a computed attribute of a native type.
//
//py:type getset_descriptor
type GetterDescriptor struct {
	Header
	Owner *Type      `py:"__objclass__"`
	Def   *GetterDef `walk:"-"`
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
