package json

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// A writer encodes one value.
type writer struct {
	t       *object.Thread
	options *encoder
	out     []byte
	level   int

	// The values being encoded, to find cycles. Searching a short slice is quicker than a map.
	depth   int
	shallow [16]object.Value
	deep    map[object.Value]bool
}

func (w *writer) write(text string) (err error) {
	if len(text) <= cap(w.out)-len(w.out) {
		w.out = append(w.out, text...)
		return nil
	}
	if w.out, err = w.t.GrowBuffer(w.out, len(w.out)+len(text)); err == nil {
		w.out = append(w.out, text...)
	}
	return err
}

func (w *writer) value(v object.Value) error {
	switch typ := v.Type(); {
	case typ == object.StrType:
		return w.str(v)
	case typ == object.DictType, typ == object.ListType:
	case isScalar(v):
		return w.scalar(v)
	case v.IsA(object.StrType):
		return w.str(v)
	}
	return w.compound(v)
}

// compound writes a container, or what the default function gives in place of v.
func (w *writer) compound(v object.Value) error {
	defer w.t.Release(w.t.Hold(v))
	if err := w.t.Enter(); err != nil {
		return err
	}
	defer w.t.Leave()
	if !w.options.markers.IsNone() {
		if !w.mark(v) {
			return w.t.ValueErrorf("Circular reference detected")
		}
		defer w.unmark(v)
	}
	return w.contents(v)
}

func (w *writer) contents(v object.Value) error {
	if d, ok := object.AsDict(v); ok {
		return w.object(d)
	}
	if v.IsA(object.ListType) || v.IsA(object.TupleType) {
		return w.array(v)
	}
	substitute, err := w.t.Call(w.options.fallback, v)
	if err != nil {
		return err
	}
	if err = w.value(substitute); err != nil {
		w.note(err, v, "object")
	}
	return err
}

// mark records that v is being encoded, unless it already is.
func (w *writer) mark(v object.Value) bool {
	switch {
	case slices.Contains(w.shallow[:min(w.depth, len(w.shallow))], v), w.deep != nil && w.deep[v]:
		return false
	case w.depth < len(w.shallow):
		w.shallow[w.depth] = v
	case w.deep == nil:
		w.deep = map[object.Value]bool{v: true}
	default:
		w.deep[v] = true
	}
	w.depth++
	return true
}

func (w *writer) unmark(v object.Value) {
	if w.depth--; w.depth >= len(w.shallow) {
		delete(w.deep, v)
	}
}

// note tells in which part of v an error arose.
func (w *writer) note(err error, v object.Value, part string) {
	w.t.AddNote(err, "when serializing "+v.Type().FullName()+" "+part)
}

func (w *writer) noteItem(err error, container, key object.Value) error {
	defer w.t.Release(w.t.HoldError(err))
	if text, failure := w.t.ReprText(key); failure == nil {
		w.note(err, container, "item "+text)
	}
	return err
}

func (w *writer) str(v object.Value) (err error) {
	if w.options.nativeQuote {
		w.out, err = appendQuoted(w.t, w.out, object.Unchecked[object.Str](v).Text(), w.options.asciiOnly)
		return err
	}
	if v, err = w.t.Call(w.options.quote, v); err != nil {
		return err
	}
	s, ok := object.AsStr(v)
	if !ok {
		return w.t.TypeErrorf("encoder() must return a string, not %s", v.TypeName())
	}
	return w.write(s.Text())
}

func isScalar(v object.Value) bool {
	return v.IsUnboxedFloat() || v.IsNone() || v.IsInt() || v.IsA(object.FloatType)
}

// scalar writes None, a bool or a number.
func (w *writer) scalar(v object.Value) error {
	var digits [32]byte
	switch {
	case v.IsNone():
		return w.write("null")
	case v.IsBool():
		return w.write(strconv.FormatBool(v == object.Bool(true)))
	case v.IsSmallInt():
		return w.write(object.ViewString(strconv.AppendInt(digits[:0], v.SmallInt(), 10)))
	case v.IsInt():
		text, err := object.IntType.Slots.Repr(w.t, v)
		if err != nil {
			return err
		}
		return w.write(object.Unchecked[object.Str](text).Text())
	}
	switch f, _ := object.AsFloat(v); {
	case math.Abs(f) <= math.MaxFloat64:
		return w.write(object.ViewString(numfmt.AppendFloat(digits[:0], f)))
	case !w.options.allowNaN:
		return w.t.ValueErrorf("Out of range float values are not JSON compliant: %s", v)
	case f > 0:
		return w.write("Infinity")
	case f < 0:
		return w.write("-Infinity")
	}
	return w.write("NaN")
}

// newline starts an indented line, if there is any indentation.
func (w *writer) newline() error {
	if w.options.indent.IsNone() {
		return nil
	}
	indent := object.Unchecked[object.Str](w.options.indent).Text()
	err := w.write("\n")
	for i := 0; i < w.level && indent != "" && err == nil; i++ {
		err = w.write(indent)
	}
	return err
}

// startMember writes what precedes a member of an array or object, given how many came before.
func (w *writer) startMember(count int) error {
	if count == 0 {
		w.level++
	} else if err := w.write(w.options.itemSeparator.Text()); err != nil {
		return err
	}
	if err := w.t.Poll(); err != nil {
		return err
	}
	return w.newline()
}

// finish closes an array or object of count members.
func (w *writer) finish(count int, bracket string) error {
	if count > 0 {
		w.level--
		if err := w.newline(); err != nil {
			return err
		}
	}
	return w.write(bracket)
}

func (w *writer) array(v object.Value) error {
	var items *[]object.Value // a list may change meanwhile
	switch {
	case v.Is(object.ListType):
		items = &object.Unchecked[object.List](v).Items
	case v.Is(object.TupleType):
		items = &object.Unchecked[object.Tuple](v).Items
	default:
		list, err := w.t.ListOf(v)
		if err != nil {
			return err
		}
		w.t.Hold(list.Value())
		items = &list.Items
	}
	w.out = append(w.out, '[')
	i := 0
	for ; i < len(*items); i++ {
		item := (*items)[i]
		if err := w.startMember(i); err != nil {
			return err
		}
		if err := w.value(item); err != nil {
			return w.noteItem(err, v, object.Int(i))
		}
	}
	return w.finish(i, "]")
}

func (w *writer) object(d *object.Dict) error {
	w.out = append(w.out, '{')
	count := 0
	if d.Len() == 0 || d.Value().Is(object.DictType) && !w.options.sortKeys {
		for key, value, next := d.NextEntry(0); !key.IsNull(); key, value, next = d.NextEntry(next) {
			if err := w.member(d, key, value, &count); err != nil {
				return err
			}
		}
		return w.finish(count, "}")
	}
	var few [16]entry
	if entries, ok := sortedByText(d, few[:0]); ok {
		for _, e := range entries {
			w.t.Hold(e.value)
		}
		for _, e := range entries {
			if err := w.member(d, e.key.Value(), e.value, &count); err != nil {
				return err
			}
		}
		return w.finish(count, "}")
	}
	items, err := w.items(d)
	if err != nil {
		return err
	}
	for _, item := range items.Items {
		pair, ok := object.AsTuple(item)
		if !ok || len(pair.Items) != 2 {
			return w.t.ValueErrorf("items must return 2-tuples")
		}
		if err := w.member(d, pair.Items[0], pair.Items[1], &count); err != nil {
			return err
		}
	}
	return w.finish(count, "}")
}

type entry struct {
	key   *object.Str
	value object.Value
}

// sortedByText sorts a plain dict whose keys are plain strs and fit in entries, without allocating.
func sortedByText(d *object.Dict, entries []entry) ([]entry, bool) {
	if !d.Value().Is(object.DictType) || d.Len() > cap(entries) {
		return nil, false
	}
	for key, value := range d.All() {
		if !key.Is(object.StrType) {
			return nil, false
		}
		entries = append(entries, entry{object.Unchecked[object.Str](key), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key.Text(), b.key.Text()) })
	return entries, true
}

// items returns d.items(), in the order of writing, and holds it.
func (w *writer) items(d *object.Dict) (*object.List, error) {
	view, err := w.t.CallMethod(d.Value(), names.items)
	if err != nil {
		return nil, err
	}
	items, err := w.t.ListOf(view)
	if err != nil {
		return nil, err
	}
	w.t.Hold(items.Value())
	if w.options.sortKeys {
		err = items.Sort(w.t, object.None, false)
	}
	return items, err
}

// member writes and counts an entry of d, unless its key is to be skipped.
func (w *writer) member(d *object.Dict, key, value object.Value, count *int) error {
	name := key
	switch {
	case key.IsA(object.StrType):
	case isScalar(key):
		start := len(w.out)
		if err := w.scalar(key); err != nil {
			return err
		}
		name, w.out = w.t.BuiltStr(slices.Clone(w.out[start:])).Value(), w.out[:start]
	case w.options.skipKeys:
		return nil
	default:
		return w.t.TypeErrorf("keys must be str, int, float, bool or None, not %s", key.TypeName())
	}
	if err := w.startMember(*count); err != nil {
		return err
	}
	*count++
	if err := w.str(name); err != nil {
		return err
	}
	if err := w.write(w.options.keySeparator.Text()); err != nil {
		return err
	}
	if err := w.value(value); err != nil {
		return w.noteItem(err, d.Value(), key)
	}
	return nil
}
