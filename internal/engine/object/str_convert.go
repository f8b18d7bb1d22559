package object

//py:new str(object=?, encoding=?, errors=?)
func strNew(t *Thread, cls *Type, object Value, encoding, errors *Str) (plain *Str, err error) {
	switch {
	case object.IsNull():
		plain = EmptyStr
	case encoding == nil && errors == nil:
		plain, err = t.Str(object)
	default:
		plain, err = strDecode(t, object, encoding, errors)
	}
	if err != nil || cls == StrType {
		return plain, err
	}
	derived := New[Str](t, cls)
	derived.text, derived.length = plain.text, plain.length
	return derived, nil
}

func strDecode(t *Thread, data Value, encoding, errors *Str) (*Str, error) {
	name := "utf-8"
	if encoding != nil {
		name = encoding.text
	}
	decoded, err := bytesDecode(t, data, name, strOrEmpty(errors))
	if err != nil {
		return nil, err
	}
	return Unchecked[Str](decoded), nil
}

//py:method encode(encoding='utf-8', errors='strict')
//py:doc Return the text as bytes in the given encoding.
func (s *Str) encode(t *Thread, encoding, errors string) (Value, error) {
	if err := t.checkNamed(encoding); err != nil {
		return Null, err
	}
	return t.Encode(s, encoding, errors)
}

// ToRune converts a str of one code point. The error for anything else starts with demand.
func (t *Thread) ToRune(v Value, demand string) (rune, error) {
	switch s, ok := AsStr(v); {
	case !ok:
		return 0, t.TypeErrorf("%s, not %s", demand, v.TypeName())
	case s.Len() != 1:
		return 0, t.TypeErrorf("%s, not a string of length %d", demand, s.Len())
	default:
		return s.RuneAt(0), nil
	}
}
