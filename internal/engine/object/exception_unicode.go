package object

import "fmt"

// UnicodeFault holds the attributes of the three subclasses of UnicodeError.
type UnicodeFault struct {
	Exception
	Encoding, Object, Start, End, Reason Value
}

// UnicodeEncodeErrorObject is an instance of UnicodeEncodeError.
//
//py:exception UnicodeEncodeError base=UnicodeError attrs=encodeErrorAttributes
//py:doc Text cannot be encoded.
type UnicodeEncodeErrorObject struct{ UnicodeFault }

// UnicodeDecodeErrorObject is an instance of UnicodeDecodeError.
//
//py:exception UnicodeDecodeError base=UnicodeError attrs=decodeErrorAttributes
//py:doc Bytes cannot be decoded.
type UnicodeDecodeErrorObject struct{ UnicodeFault }

// UnicodeTranslateErrorObject is an instance of UnicodeTranslateError.
//
//py:exception UnicodeTranslateError base=UnicodeError attrs=translateErrorAttributes
//py:doc Text cannot be translated.
type UnicodeTranslateErrorObject struct{ UnicodeFault }

//py:init (encoding, object, start, end, reason, /)
func (e *UnicodeEncodeErrorObject) initFault(t *Thread, encoding, text *Str, start, end int, reason *Str) {
	e.Encoding, e.Object, e.Start, e.End, e.Reason = encoding.Value(), text.Value(), Int(start), Int(end), reason.Value()
	e.setArguments(t, []Value{e.Encoding, e.Object, e.Start, e.End, e.Reason})
}

//py:init (encoding, object, start, end, reason, /)
func (e *UnicodeDecodeErrorObject) initFault(t *Thread, encoding *Str, data Value, start, end int, reason *Str) error {
	e.Encoding, e.Object, e.Start, e.End, e.Reason = encoding.Value(), data, Int(start), Int(end), reason.Value()
	e.setArguments(t, []Value{e.Encoding, e.Object, e.Start, e.End, e.Reason})
	if data.IsA(BytesType) {
		return nil
	}
	contents, err := t.ToBytes(data)
	e.Object = t.NewBytes(string(contents)).Value()
	return err
}

//py:init (object, start, end, reason, /)
func (e *UnicodeTranslateErrorObject) initFault(t *Thread, text *Str, start, end int, reason *Str) {
	e.Object, e.Start, e.End, e.Reason = text.Value(), Int(start), Int(end), reason.Value()
	e.setArguments(t, []Value{e.Object, e.Start, e.End, e.Reason})
}

// unicodeFaultAttributes gives each of the three classes its attributes.
func unicodeFaultAttributes(class *Type, add func(string, Value)) {
	define := func(name string, isPosition bool, field func(*UnicodeFault) *Value) {
		get := func(_ *Thread, self Value) (Value, error) {
			if isPosition {
				return field(Unchecked[UnicodeFault](self)).Or(Int(0)), nil
			}
			return field(Unchecked[UnicodeFault](self)).Or(None), nil
		}
		set := func(t *Thread, self, v Value) error {
			if isPosition && (v.IsNull() || !v.IsSmallInt()) {
				return t.TypeErrorf("an integer is required")
			}
			*field(Unchecked[UnicodeFault](self)) = v
			return nil
		}
		add(name, (&GetterDescriptor{SharedHeader(GetterDescriptorType), class, &GetterDef{Name: name, Get: get, Set: set}}).Value())
	}
	define("encoding", false, func(e *UnicodeFault) *Value { return &e.Encoding })
	define("object", false, func(e *UnicodeFault) *Value { return &e.Object })
	define("start", true, func(e *UnicodeFault) *Value { return &e.Start })
	define("end", true, func(e *UnicodeFault) *Value { return &e.End })
	define("reason", false, func(e *UnicodeFault) *Value { return &e.Reason })
}

func encodeErrorAttributes(add func(string, Value)) { unicodeFaultAttributes(UnicodeEncodeError, add) }
func decodeErrorAttributes(add func(string, Value)) { unicodeFaultAttributes(UnicodeDecodeError, add) }
func translateErrorAttributes(add func(string, Value)) {
	unicodeFaultAttributes(UnicodeTranslateError, add)
}

//py:slot UnicodeEncodeError.Str UnicodeDecodeError.Str UnicodeTranslateError.Str
func (e *UnicodeFault) describe(t *Thread) (string, error) {
	if e.Object.IsNull() {
		return "", nil
	}
	reason, err := t.StrText(e.Reason.Or(None))
	if err != nil {
		return "", err
	}
	encoding, err := t.StrText(e.Encoding.Or(None))
	if err != nil {
		return "", err
	}
	action, unit, want := "'"+encoding+"' codec can't encode", "character", StrType
	switch e.typ.native {
	case UnicodeDecodeError:
		action, unit, want = "'"+encoding+"' codec can't decode", "byte", BytesType
	case UnicodeTranslateError:
		action = "can't translate"
	}
	if e.Object.IsNull() || !e.Object.Type().HasLayout(want) {
		return "", t.TypeErrorf("UnicodeError 'object' attribute must be a %s", map[bool]string{true: "string", false: "bytes"}[want == StrType])
	}
	start, end := int(e.Start.SmallInt()), int(e.End.SmallInt())
	if item := e.itemAt(start); item != "" && end == start+1 {
		return fmt.Sprintf("%s %s %s in position %d: %s", action, unit, item, start, reason), nil
	}
	return fmt.Sprintf("%s %ss in position %d-%d: %s", action, unit, start, end-1, reason), nil
}

// itemAt spells one byte or character of the object, or returns "" if there is none at i.
func (e *UnicodeFault) itemAt(i int) string {
	if b, ok := AsBytes(e.Object); ok && i >= 0 && i < len(b.data) {
		return fmt.Sprintf("0x%02x", b.data[i])
	}
	s, ok := AsStr(e.Object)
	if !ok || i < 0 || i >= s.Len() {
		return ""
	}
	switch r := s.RuneAt(i); {
	case r <= 0xFF:
		return fmt.Sprintf(`'\x%02x'`, r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`'\u%04x'`, r)
	default:
		return fmt.Sprintf(`'\U%08x'`, r)
	}
}
