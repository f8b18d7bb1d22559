package interp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/engine/object"
)

// JSON is converted here, not by way of Go's maps and floats, to keep the order of keys and every digit of an integer.

func checkJSON(data []byte) error {
	if json.Valid(data) {
		return nil
	}
	return json.Unmarshal(data, new(json.RawMessage)) // to word the error
}

// parseJSON converts valid JSON as json.loads does.
func (e *encoder) parseJSON(data []byte) (object.Value, error) {
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	return e.nextJSON(tokens)
}

func (e *encoder) nextJSON(tokens *json.Decoder) (object.Value, error) {
	token, err := tokens.Token()
	if err != nil {
		return object.Null, &ValueError{Reason: err.Error(), cause: err}
	}
	if _, opens := token.(json.Delim); !opens {
		return e.encode(reflect.ValueOf(token))
	}
	mark, err := e.enter()
	container := object.Null
	if err == nil {
		container, err = e.jsonContainer(tokens, token == json.Delim('{'))
	}
	return e.leave(mark, container, err)
}

func (e *encoder) jsonContainer(tokens *json.Decoder, isObject bool) (_ object.Value, err error) {
	var items []object.Value // keys and values by turns, in an object
	for tokens.More() {
		item, err := e.nextJSON(tokens)
		if err != nil {
			return object.Null, err
		}
		items = append(items, item)
	}
	if _, err = tokens.Token(); !isObject {
		return e.t.NewList(items).Value(), err
	}
	dict := e.t.NewDictSized(len(items) / 2)
	e.t.Hold(dict.Value())
	for ; err == nil && len(items) >= 2; items = items[2:] {
		err = dict.Set(e.t, items[0], items[1])
	}
	return dict.Value(), err
}

// number converts a json.Number, whose zero value stands for 0.
func (e *encoder) number(text string) (object.Value, error) {
	if text = cmp.Or(text, "0"); !isJSONNumber(text) {
		return object.Null, &ValueError{Reason: fmt.Sprintf("%.40q is not a number", text)}
	}
	if n, ok := new(big.Int).SetString(text, 10); ok {
		return e.t.BigInt(n), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return object.Null, &ValueError{Reason: fmt.Sprintf("%.40s does not fit in a float", text)}
	}
	return object.Float(f), nil
}

func isJSONNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789+-.eE") == "" && json.Valid([]byte(text))
}

// number fills a json.Number.
func (d *decoder) number(v object.Value, into reflect.Value) error {
	if !isNumber(v) && !v.IsA(object.StrType) {
		return mismatch(v, into)
	}
	text, err := d.digits(v)
	into.SetString(text)
	return err
}

func isNumber(v object.Value) bool {
	return v.IsInt() && !v.IsBool() || v.IsA(object.FloatType) || isDecimal(v.Type())
}

// digits returns a number, or a str that spells one, as JSON has it.
func (d *decoder) digits(v object.Value) (text string, err error) {
	switch {
	case v.IsInt():
		small, large := v.IntParts()
		if text = strconv.FormatInt(small, 10); large != nil {
			text, err = d.t.StrText(d.t.BigInt(large)) // which bounds the number of digits
		}
	case v.IsA(object.FloatType):
		f, _ := object.AsFloat(v)
		if text = strconv.FormatFloat(f, 'g', -1, 64); f == math.Trunc(f) && math.Abs(f) < 1e16 {
			text = strconv.FormatFloat(f, 'f', 1, 64)
		}
	default:
		text, err = d.textOf(v)
	}
	if err == nil && !isJSONNumber(text) {
		err = &ValueError{Reason: fmt.Sprintf("JSON has no number %.40q", text)}
	}
	return text, cmp.Or(err, d.spend(len(text)))
}

// rawJSON returns bytes that are JSON already.
func (d *decoder) rawJSON(v object.Value) ([]byte, error) {
	data, err := d.bytes(v)
	if err == nil && (!json.Valid(data) || !utf8.Valid(data)) {
		err = &ValueError{Reason: "the bytes are not JSON"}
	}
	return data, err
}

// appendJSON writes v as encoding/json would write its Go form, except that a Decimal is a number.
func (d *decoder) appendJSON(data []byte, v object.Value) ([]byte, error) {
	mark, err := d.enter(v, len("null,"))
	if err == nil {
		v, err = d.unwrapEnum(v)
	}
	if err == nil {
		data, err = d.appendJSONValue(data, v)
	}
	d.leave(mark)
	return data, err
}

func (d *decoder) appendJSONValue(data []byte, v object.Value) ([]byte, error) {
	var leaf any
	var err error
	switch typ := naturalType(v); {
	case v.IsNone():
	case isNumber(v):
		digits, err := d.digits(v)
		return append(data, digits...), err
	case v.IsA(object.StrType), isTextual(v.Type()) && !isDatetime(v.Type()):
		leaf, err = d.textOf(v)
	case typ == nil, typ.Kind() == reflect.Complex128:
		return nil, &ValueError{Reason: "JSON has no counterpart of " + v.TypeName()}
	case typ.Kind() == reflect.Map:
		return d.appendJSONObject(data, v)
	case typ == reflect.TypeFor[[]any]():
		return d.appendJSONArray(data, v)
	default:
		err = d.dynamic(v, reflect.ValueOf(&leaf).Elem())
	}
	if err != nil {
		return nil, err
	}
	return appendJSONLeaf(data, leaf)
}

func appendJSONLeaf(data []byte, leaf any) ([]byte, error) {
	if text, ok := leaf.(string); ok && !utf8.ValidString(text) {
		return nil, &ValueError{Reason: "the str has a lone surrogate, which JSON cannot hold"}
	}
	out := bytes.NewBuffer(data)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(leaf); err != nil {
		return nil, &ValueError{Reason: err.Error(), cause: err}
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

func (d *decoder) appendJSONArray(data []byte, v object.Value) ([]byte, error) {
	data = append(data, '[')
	n := 0
	for item, err := range d.t.Items(v) {
		if err == nil {
			data, err = d.appendJSON(data, item)
		}
		if err != nil {
			return nil, within(fmt.Sprintf("[%d]", n), err)
		}
		data, n = append(data, ','), n+1
	}
	return append(bytes.TrimSuffix(data, []byte(",")), ']'), nil
}

func (d *decoder) appendJSONObject(data []byte, v object.Value) ([]byte, error) {
	entries, err := d.entries(v)
	if err != nil {
		return nil, err
	}
	data = append(data, '{')
	written := make(map[string]bool, entries.Len())
	for k, value := range entries.All() {
		key, err := d.jsonKey(k)
		if err == nil && written[key] {
			err = sameKey(key)
		}
		if written[key] = true; err == nil {
			data, err = appendJSONLeaf(data, key)
		}
		if err != nil {
			return nil, within("[key]", err)
		}
		if data, err = d.appendJSON(append(data, ':'), value); err != nil {
			return nil, within(keyStep(key), err)
		}
		data = append(data, ',')
	}
	return append(bytes.TrimSuffix(data, []byte(",")), '}'), nil
}

func (d *decoder) jsonKey(k object.Value) (string, error) {
	switch k, err := d.unwrapEnum(k); {
	case err != nil:
		return "", err
	case isNumber(k):
		return d.digits(k)
	case k.IsA(object.StrType), isTextual(k.Type()):
		return d.textOf(k)
	}
	return "", &ValueError{Reason: fmt.Sprintf("a %s cannot be a key in JSON", k.TypeName())}
}

// unquote fills a field tagged ",string" from a str that holds a number or a bool, and reports whether that applied.
func (d *decoder) unquote(v object.Value, into reflect.Value) (bool, error) {
	typ := indirect(into.Type())
	isScalar := reflect.Bool <= typ.Kind() && typ.Kind() <= reflect.Float64
	if !v.IsA(object.StrType) || !isScalar || formOf(typ).unmarshals() {
		return false, nil
	}
	text, err := d.textOf(v)
	if err == nil && (text == "null" || json.Unmarshal([]byte(text), into.Addr().Interface()) != nil) {
		err = &ValueError{Reason: fmt.Sprintf("want %v, got %.40q", typ, text)}
	}
	return true, err
}
