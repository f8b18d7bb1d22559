package core

// What every collection does with an item. An item's failure to be described or compared is passed over.

import (
	"github.com/subpy/subpy/internal/engine/object"
)

// passOver returns nil for an ordinary exception. A limit, an interrupt or a stop still counts.
func passOver(err error) error {
	if object.Matches(err, object.ExceptionType) && !object.Matches(err, object.MemoryError) && !object.Matches(err, object.RecursionError) {
		return nil
	}
	return err
}

// describe returns repr(v), or a stand-in if that fails.
func describe(t *object.Thread, v object.Value, standIn string) (string, error) {
	text, err := t.ReprText(v)
	if err != nil {
		return standIn, passOver(err)
	}
	return text, nil
}

// A description is a repr in the making.
type description struct {
	text  []byte
	comma string
	err   error
}

// add appends an item, after a comma if it is not the first. It reports whether all is still well.
func (d *description) add(t *object.Thread, v object.Value, standIn string) bool {
	separator := d.comma
	d.comma = ", "
	return d.addAfter(t, separator, v, standIn)
}

func (d *description) addAfter(t *object.Thread, separator string, v object.Value, standIn string) bool {
	defer t.Release(t.Hold(v))
	var text string
	if text, d.err = describe(t, v, standIn); d.err == nil {
		d.text, d.err = t.AppendText(append(d.text, separator...), text)
	}
	return d.err == nil
}

func (d *description) between(opening, closing string) (string, error) {
	return opening + string(d.text) + closing, d.err
}

const reprFailed = "<repr failed>"

// areAlike reports whether two items agree, by the operator with which their collections are compared: == or !=.
func areAlike(t *object.Thread, a, b object.Value, op object.CompareOp) (bool, error) {
	if err := t.Poll(); err != nil {
		return false, err
	}
	holds, err := t.Compare(op, a, b)
	if err != nil {
		return false, passOver(err)
	}
	return holds == (op == object.OpEq), nil
}

// unhashable words the failure, err, to hash an item. format takes the reprs of where and of the item.
func unhashable(t *object.Thread, err error, format string, where, item object.Value) error {
	if err := passOver(err); err != nil {
		return err
	}
	var texts [2]string
	for i, v := range []object.Value{where, item} {
		if texts[i], err = describe(t, v, "<repr> error"); err != nil {
			return err
		}
	}
	return t.TypeErrorf(format, texts[0], texts[1])
}

// mix adds an item's hash to that of the items before it.
func mix(sofar uint64, hash int64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	sofar = (sofar ^ uint64(hash)) * goldenRatio
	return sofar ^ sofar>>32 + 1
}

// asHash avoids -1, which no object has as its hash.
func asHash(bits uint64) int64 {
	if int64(bits) == -1 {
		return 590923713 // as frozenset does
	}
	return int64(bits)
}
