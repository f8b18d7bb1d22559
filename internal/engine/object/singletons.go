package object

//py:type NoneType var=NoneType
//py:doc The class of None.

//py:type ellipsis var=EllipsisType
//py:doc The class of Ellipsis.

//py:type NotImplementedType var=NotImplementedType
//py:doc The class of NotImplemented.

func singletonNew(t *Thread, name string, only Value, args Args) (Value, error) {
	if len(args.Values) > 0 {
		return Null, t.TypeErrorf("%s takes no arguments", name)
	}
	return only, nil
}

//py:new NoneType()
func noneNew(t *Thread, _ *Type, args Args) (Value, error) {
	return singletonNew(t, "NoneType", None, args)
}

//py:slot NoneType.Repr
func noneRepr(Value) *Str { return names.None }

//py:slot NoneType.Bool
func noneBool(Value) bool { return false }

// noneHash is CPython's constant, so that sets holding None iterate in the same order on every run.
//
//py:slot NoneType.Hash
func noneHash(Value) int64 { return 0xfca86420 }

//py:new ellipsis()
func ellipsisNew(t *Thread, _ *Type, args Args) (Value, error) {
	return singletonNew(t, "EllipsisType", Ellipsis, args)
}

//py:slot ellipsis.Repr
//py:method ellipsis.__reduce__()
func ellipsisName(Value) *Str { return names.Ellipsis }

//py:new NotImplementedType()
func notImplementedNew(t *Thread, _ *Type, args Args) (Value, error) {
	return singletonNew(t, "NotImplementedType", NotImplemented, args)
}

//py:slot NotImplementedType.Repr
//py:method NotImplementedType.__reduce__()
func notImplementedName(Value) *Str { return names.NotImplemented }

//py:slot NotImplementedType.Bool
func notImplementedBool(t *Thread, _ Value) (bool, error) {
	return false, t.TypeErrorf("NotImplemented should not be used in a boolean context")
}
