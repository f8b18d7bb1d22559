package interp

import (
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// marshal converts a value by a method of its own. It returns null if there is none.
func (e *encoder) marshal(from reflect.Value, f form) (object.Value, error) {
	switch {
	case !f.marshals() && !f.isError:
		return object.Null, nil
	case !from.CanInterface():
		return object.Null, unexported(from.Type())
	case f.marshalsJSON:
		var data []byte
		e.t.Sched.Pause()
		err := guard(from.Type(), "MarshalJSON", func() (err error) {
			if data, err = addressOf(from).Interface().(json.Marshaler).MarshalJSON(); err != nil {
				return err
			}
			return checkJSON(data)
		})
		if e.t.Sched.Resume(); err != nil {
			return object.Null, err
		}
		return e.parseJSON(data)
	case f.marshalsText:
		return e.marshalText(from)
	}
	return e.message(addressOf(from))
}

func unexported(typ reflect.Type) error {
	return &ValueError{Reason: fmt.Sprintf("cannot reach the unexported embedded %v", typ)}
}

func (e *encoder) marshalText(from reflect.Value) (object.Value, error) {
	e.t.Sched.Pause()
	defer e.t.Sched.Resume()
	var text []byte
	err := guard(from.Type(), "MarshalText", func() (err error) {
		text, err = addressOf(from).Interface().(encoding.TextMarshaler).MarshalText()
		return err
	})
	if err != nil {
		return object.Null, err
	}
	return e.text(string(text))
}

// message converts an error.
func (e *encoder) message(from reflect.Value) (object.Value, error) {
	var text string
	if err := guard(from.Type(), "Error", func() error { text = from.Interface().(error).Error(); return nil }); err != nil {
		return object.Null, err
	}
	return e.text(text)
}

// unmarshal fills a value by a method of its own, and reports whether it has one that suits v.
func (d *decoder) unmarshal(v object.Value, into reflect.Value, f form) (bool, error) {
	switch {
	case !f.unmarshals():
		return false, nil
	case !into.CanSet():
		return true, unexported(into.Type())
	case f.unmarshalsText && (isTextual(v.Type()) || v.IsA(object.StrType) && !f.unmarshalsJSON):
		return true, d.unmarshalText(v, into)
	case isNumber(v) && (into.Type() == reflect.TypeFor[big.Float]() || into.Type() == reflect.TypeFor[big.Rat]()):
		return true, d.unmarshalText(v, into)
	case !f.unmarshalsJSON:
		return false, nil
	}
	var data []byte
	var err error
	if into.Type() == rawMessageType && v.HasBuffer() {
		data, err = d.rawJSON(v)
	} else {
		data, err = d.appendJSON(nil, v)
	}
	if err != nil {
		return true, err
	}
	return true, d.feed(into, "UnmarshalJSON", data, func(target any) error { return target.(json.Unmarshaler).UnmarshalJSON(data) })
}

func (d *decoder) unmarshalText(v object.Value, into reflect.Value) error {
	text, err := d.textOf(v)
	if err != nil {
		return err
	}
	data := []byte(text)
	return d.feed(into, "UnmarshalText", data, func(target any) error { return target.(encoding.TextUnmarshaler).UnmarshalText(data) })
}

// quickInput is the most that an unmarshaler is trusted to read in no time. big.Rat, for one, takes quadratic time.
const quickInput = 4096

// feed calls an unmarshaler. With long data it runs as a Go function does, so that the call can still be stopped.
func (d *decoder) feed(into reflect.Value, method string, data []byte, unmarshal func(target any) error) error {
	var failure error
	target := reflect.New(into.Type()) // which is its own, if it is left running
	run := func() {
		failure = guard(target.Type().Elem(), method, func() error { return unmarshal(target.Interface()) })
	}
	if len(data) <= quickInput {
		d.t.Sched.Pause()
		defer d.t.Sched.Resume()
		run()
	} else if err := actor.CallOut(d.t, func(context.Context) { run() }); err != nil {
		return err
	}
	into.Set(target.Elem())
	return failure
}
