package object

// Method is a callable bound to its first argument.
//
//py:type method weakref
type Method struct {
	Header
	Func Value `py:"__func__"`
	Self Value `py:"__self__"`
}

// NewMethod binds fn to self.
func (t *Thread) NewMethod(fn, self Value) *Method { return &Method{t.Header(MethodType), fn, self} }

//py:slot Call
func (m *Method) call(t *Thread, args Args) (Value, error) {
	return t.CallWithSelf(m.Func, m.Self, args.Values, args.Keywords)
}

// Property is a property. A missing accessor is null.
//
//py:type property subclassable
type Property struct {
	Header
	Getter  Value `py:"fget"`
	Setter  Value `py:"fset"`
	Deleter Value `py:"fdel"`
}

// ClassMethod is a classmethod.
//
//py:type classmethod subclassable dict
type ClassMethod struct {
	Header
	Func Value `py:"__func__"`
}

// StaticMethod is a staticmethod.
//
//py:type staticmethod subclassable dict
type StaticMethod struct {
	Header
	Func Value `py:"__func__"`
}

// SlotDescriptor is one name of a class's __slots__.
//
//py:type member_descriptor
type SlotDescriptor struct {
	Header
	Owner *Type `py:"__objclass__"`
	Name  *Str  `py:"__name__"`
	Index int   // in the Attrs of an instance of Owner
}
