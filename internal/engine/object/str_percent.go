package object

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

//py:slot str.Mod symmetric
func strMod(t *Thread, left, args Value) (Value, error) {
	template, ok := AsStr(left)
	if !ok {
		return NotImplemented, nil
	}
	f := percentFormatter{t: t, kind: textops.Unicode}
	b, err := f.format(make([]byte, 0, 2*maxInlineStr), template.text, args)
	if err != nil {
		return Null, err
	}
	return t.BuiltStr(b).Value(), nil
}

// FormatBytesPercent is template % args for a bytes or bytearray.
func (t *Thread) FormatBytesPercent(template string, args Value) ([]byte, error) {
	f := percentFormatter{t: t, kind: textops.Bytes}
	return f.format(nil, template, args)
}

// percentFormatter is one use of the % operator on a str or on bytes.
type percentFormatter struct {
	t    *Thread
	kind textops.Kind

	// The arguments not yet used are those in items, or else single.
	items   []Value
	single  Value
	mapping Value // the operand, if keys can be looked up in it

	textops.Directive
}

func (f *percentFormatter) isBytes() bool { return f.kind == textops.Bytes }

func (f *percentFormatter) setArguments(args Value) {
	if tuple, ok := AsTuple(args); ok {
		f.items = tuple.Items
		return
	}
	f.single = args
	isText := args.IsA(StrType) || f.isBytes() && (args.IsA(BytesType) || args.IsA(ByteArrayType))
	if args.Type().Slots.GetItem != nil && !isText {
		f.mapping = args
	}
}

func (f *percentFormatter) format(b []byte, template string, args Value) (_ []byte, err error) {
	t := f.t
	f.setArguments(args)
	for rest := template; ; {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		literal, after, found := strings.Cut(rest, "%")
		if b, err = t.AppendText(b, literal); err != nil {
			return nil, err
		}
		if !found {
			break
		}
		if strings.HasPrefix(after, "%") {
			b, rest = append(b, '%'), after[1:]
			continue
		}
		mark := t.Hold()
		if rest, err = f.readDirective(after); err == nil {
			b, err = f.appendConversion(b, template[:len(template)-len(rest)])
		}
		if t.Release(mark); err != nil {
			return nil, err
		}
	}
	if f.mapping.IsNull() && (len(f.items) > 0 || !f.single.IsNull()) {
		if f.isBytes() {
			return nil, t.TypeErrorf("not all arguments converted during bytes formatting")
		}
		return nil, t.TypeErrorf("not all arguments converted during string formatting")
	}
	return b, nil
}

func (f *percentFormatter) nextArgument() (v Value, err error) {
	switch {
	case len(f.items) > 0:
		v, f.items = f.items[0], f.items[1:]
	case !f.single.IsNull():
		v, f.single = f.single, Null
	default:
		return Null, f.t.TypeErrorf("not enough arguments for format string")
	}
	return v, f.t.Poll()
}

// readDirective parses a directive, then applies its key and fills in its stars.
func (f *percentFormatter) readDirective(s string) (rest string, err error) {
	rest, fault := f.Parse(f.kind, s)
	if f.HasKey {
		if f.mapping.IsNull() {
			return "", f.t.TypeErrorf("format requires a mapping")
		}
		if fault != textops.ErrIncompleteKey {
			err = f.lookUpKey()
		}
	}
	if f.Width == textops.FromArgument && err == nil {
		if f.Width, err = f.starArgument(); f.Width < 0 {
			f.LeftAlign, f.Width = true, -max(f.Width, -math.MaxInt)
		}
	}
	if f.Precision == textops.FromArgument && err == nil {
		if f.Precision, err = f.starArgument(); err == nil {
			_, err = f.t.ToInt32(Int(f.Precision))
		}
		f.Precision = max(f.Precision, 0)
	}
	if err != nil {
		return "", err
	}
	return rest, f.t.TemplateError(fault)
}

func (f *percentFormatter) lookUpKey() (err error) {
	var key Value
	if f.isBytes() {
		key = f.t.NewBytes(f.Key).Value()
	} else {
		key = f.t.Text(f.Key)
	}
	f.single, err = f.t.GetItem(f.mapping, key)
	f.t.Hold(f.single)
	return err
}

func (f *percentFormatter) starArgument() (int, error) {
	v, err := f.nextArgument()
	switch {
	case err != nil:
		return 0, err
	case !v.IsInt():
		return 0, f.t.TypeErrorf("* wants int")
	}
	return f.t.ToInt(v)
}

// appendConversion formats the next argument. upToVerb is the template as far as it has been read.
func (f *percentFormatter) appendConversion(b []byte, upToVerb string) ([]byte, error) {
	v, err := f.nextArgument()
	if err != nil {
		return nil, err
	}
	var text string
	switch verb := f.Verb; {
	case verb == 'd', verb == 'i', verb == 'u', verb == 'x', verb == 'X', verb == 'o':
		return f.appendInt(b, v)
	case verb == 'f', verb == 'F', verb == 'e', verb == 'E', verb == 'g', verb == 'G':
		return f.appendFloat(b, v)
	case verb == 'c':
		text, err = f.character(v)
		f.Precision = textops.Absent
	case f.isBytes() && (verb == 's' || verb == 'b'):
		text, err = f.bytesOf(v)
	case f.isBytes() && verb == 'r':
		text, err = textOf(f.t.ASCII(v))
	case verb == 's', verb == 'r', verb == 'a':
		text, err = textOf(f.t.convertField(v, verb))
	default:
		if verb < 0x1F || verb > '~' {
			verb = '?'
		}
		err = f.t.ValueErrorf("unsupported format character '%c' (%#x) at index %d", verb, f.Verb, f.kind.Len(upToVerb)-1)
	}
	if err != nil {
		return nil, err
	}
	return f.appendText(b, text)
}

func (f *percentFormatter) appendText(b []byte, text string) ([]byte, error) {
	if f.Precision >= 0 {
		text = f.kind.Prefix(text, f.Precision)
	}
	if f.Width <= 0 {
		return f.t.AppendText(b, text)
	}
	side := textops.Left
	if f.LeftAlign {
		side = textops.Right
	}
	left, right := textops.Margins(f.kind.Len(text), f.Width, side)
	b, err := f.t.GrowBuffer(b, textops.Size(len(text), left+right, 1))
	if err != nil {
		return nil, err
	}
	return textops.AppendPadded(b, text, " ", left, right), nil
}

// numberFormat returns the directive as numfmt takes it, and b with room for its padding.
func (f *percentFormatter) numberFormat(b []byte) (numfmt.Percent, []byte, error) {
	b, err := f.t.GrowBuffer(b, max(f.Width, f.Precision, 0))
	return numfmt.Percent{
		Verb: byte(f.Verb), Width: max(f.Width, 0), Precision: f.Precision,
		Left: f.LeftAlign, Plus: f.Plus, Space: f.Space, Alternate: f.Alternate, Zero: f.Zero,
	}, b, err
}

func (f *percentFormatter) appendInt(b []byte, v Value) ([]byte, error) {
	v, err := f.integer(v)
	if err != nil {
		return nil, err
	}
	if f.Precision > math.MaxInt32-3 {
		return nil, f.t.Errorf(OverflowError, "precision too large")
	}
	format, b, err := f.numberFormat(b)
	if err != nil {
		return nil, err
	}
	small, large := v.IntParts()
	if large == nil {
		return format.AppendInt(b, small), nil
	}
	if b, err = f.t.GrowBuffer(b, large.BitLen()/3); err != nil {
		return nil, err
	}
	b, err = format.AppendBig(b, large, f.t.intOptions())
	return b, f.t.ArithError(err)
}

func (f *percentFormatter) integer(v Value) (Value, error) {
	if v.IsInt() {
		return v, nil
	}
	convert, wanted := v.Type().Slots.Int, "a real number"
	if f.Verb == 'x' || f.Verb == 'X' || f.Verb == 'o' {
		convert, wanted = nil, "an integer"
	}
	if convert == nil {
		convert = (*Thread).Index
	}
	if n, err := convert(f.t, v); err == nil && n.IsInt() || err != nil && !Matches(err, TypeError) {
		return n, err
	}
	verb := f.Verb
	if verb == 'i' && f.isBytes() {
		verb = 'd'
	}
	return Null, f.t.TypeErrorf("%%%c format: %s is required, not %s", verb, wanted, v.TypeName())
}

func (f *percentFormatter) appendFloat(b []byte, v Value) ([]byte, error) {
	x, err := f.t.ToFloat(v)
	if f.isBytes() && Matches(err, TypeError) {
		err = f.t.TypeErrorf("float argument required, not %s", v.TypeName())
	}
	if err != nil {
		return nil, err
	}
	format, b, err := f.numberFormat(b)
	if err != nil {
		return nil, err
	}
	return format.AppendFloat(b, x), nil
}

// character returns the text of a %c.
func (f *percentFormatter) character(v Value) (string, error) {
	wanted, given := "an int or a unicode character", v.Type().FullName()
	if f.isBytes() {
		wanted = "an integer in range(256) or a single byte"
	}
	switch s, isStr := AsStr(v); {
	case isStr && !f.isBytes():
		if s.Len() == 1 {
			return s.text, nil
		}
		given = fmt.Sprintf("a string of length %d", s.Len())
	case f.isBytes() && (v.IsA(BytesType) || v.IsA(ByteArrayType)):
		data, err := f.t.ToBytes(v)
		if err != nil || len(data) == 1 {
			return string(data), err
		}
		given = fmt.Sprintf("a %s object of length %d", v.Type().native.Name, len(data))
	case v.HasIndex():
		if code, err := f.t.ToSize(v, nil); !Matches(err, TypeError) {
			return f.characterWithCode(code, err)
		}
	}
	return "", f.t.TypeErrorf("%%c requires %s, not %s", wanted, given)
}

func (f *percentFormatter) characterWithCode(code int, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case f.isBytes() && uint(code) > math.MaxUint8:
		return "", f.t.Errorf(OverflowError, "%%c arg not in range(256)")
	case f.isBytes():
		return string([]byte{byte(code)}), nil
	case uint(code) > unicode.MaxRune:
		return "", f.t.Errorf(OverflowError, "%%c arg not in range(0x110000)")
	}
	return wtf8.FromRunes(rune(code)), nil
}

// bytesOf returns the contents of a %b, which stay valid until Python code next runs.
func (f *percentFormatter) bytesOf(v Value) (string, error) {
	t := f.t
	if !v.IsA(BytesType) && !v.IsA(ByteArrayType) {
		switch converted, err := t.CallSpecial(v, names.__bytes__); {
		case err != nil:
			return "", err
		case !converted.IsNull() && !converted.IsA(BytesType):
			return "", t.TypeErrorf("__bytes__ returned non-bytes (type %s)", converted.TypeName())
		case !converted.IsNull():
			v = converted
		case !v.HasBuffer():
			return "", t.TypeErrorf("%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'", v.TypeName())
		}
	}
	data, err := t.ToFlatBytes(v)
	return ViewString(data), err
}
