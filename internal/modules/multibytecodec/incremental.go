package multibytecodec

import (
	"math/big"
	"slices"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/cjk"
)

const stateSize = len(cjk.State{})

// packState returns the integer whose little-endian bytes are data, which it overwrites.
func packState(t *object.Thread, data []byte) object.Value {
	slices.Reverse(data)
	return t.BigInt(new(big.Int).SetBytes(data))
}

// unpackState returns an integer as size little-endian bytes.
func unpackState(t *object.Thread, v object.Value, size int) ([]byte, error) {
	n, err := t.ToBig(v)
	switch {
	case err != nil:
		return nil, err
	case n.Sign() < 0:
		return nil, t.Errorf(object.OverflowError, "can't convert negative int to unsigned")
	case n.BitLen() > 8*size:
		return nil, t.Errorf(object.OverflowError, "int too big to convert")
	}
	data := n.FillBytes(make([]byte, size))
	slices.Reverse(data)
	return data, nil
}

//py:type _multibytecodec.MultibyteIncrementalEncoder subclassable
type incrementalEncoder struct {
	object.Header
	conversion
}

//py:new MultibyteIncrementalEncoder(errors="strict")
func newIncrementalEncoder(t *object.Thread, cls *object.Type, errors string) (*incrementalEncoder, error) {
	e := object.New[incrementalEncoder](t, cls)
	return e, e.start(t, e.Value(), errors, (*cjk.Codec).EncoderState)
}

//py:init (*args, **kwargs)
func (e *incrementalEncoder) init(object.Args) {}

//py:getter errors
func (e *incrementalEncoder) errorsName() string { return e.errors }

//py:setter errors
func (e *incrementalEncoder) setErrorsName(t *object.Thread, v object.Value) error {
	return e.setErrors(t, v)
}

//py:method encode(input, final=False)
func (e *incrementalEncoder) encodePiece(t *object.Thread, input object.Value, final bool) (*object.Bytes, error) {
	text, err := textOf(t, input)
	if err != nil {
		return nil, err
	}
	data, err := e.encode(t, text, final)
	return t.NewBytes(data), err
}

//py:method reset()
func (e *incrementalEncoder) resetState() { e.reset() }

//py:method getstate()
func (e *incrementalEncoder) getState(t *object.Thread) object.Value {
	return packState(t, slices.Concat([]byte{byte(len(e.pending))}, []byte(e.pending), e.state[:]))
}

//py:method setstate(state, /)
func (e *incrementalEncoder) setState(t *object.Thread, state object.Value) error {
	data, err := unpackState(t, state, 1+maxPending+stateSize)
	if err != nil {
		return err
	}
	size := int(data[0])
	if size > maxPending {
		return t.Raise(t.NewException(object.UnicodeEncodeError,
			t.Text(e.codec.Name), t.Text(""), object.Int(0), object.Int(0), t.Text("pending buffer too large")))
	}
	pending, err := t.DecodeWith(data[1:1+size], "", codec.UTF8.Decode)
	if err == nil {
		e.pending, e.state = pending, cjk.State(data[1+size:])
	}
	return err
}

//py:type _multibytecodec.MultibyteIncrementalDecoder subclassable
type incrementalDecoder struct {
	object.Header
	conversion
}

//py:new MultibyteIncrementalDecoder(errors="strict")
func newIncrementalDecoder(t *object.Thread, cls *object.Type, errors string) (*incrementalDecoder, error) {
	d := object.New[incrementalDecoder](t, cls)
	return d, d.start(t, d.Value(), errors, (*cjk.Codec).DecoderState)
}

//py:init (*args, **kwargs)
func (d *incrementalDecoder) init(object.Args) {}

//py:getter errors
func (d *incrementalDecoder) errorsName() string { return d.errors }

//py:setter errors
func (d *incrementalDecoder) setErrorsName(t *object.Thread, v object.Value) error {
	return d.setErrors(t, v)
}

//py:method decode(input, final=False)
func (d *incrementalDecoder) decodePiece(t *object.Thread, data []byte, final bool) (string, error) {
	return d.decode(t, data, final)
}

//py:method reset()
func (d *incrementalDecoder) resetState() { d.reset() }

//py:method getstate()
func (d *incrementalDecoder) getState(t *object.Thread) object.Value {
	state := d.state
	return t.Pack(t.NewBytes(d.pending).Value(), packState(t, state[:]))
}

//py:method setstate(state, /)
func (d *incrementalDecoder) setState(t *object.Thread, state *object.Tuple) error {
	var pending *object.Bytes
	if len(state.Items) == 2 {
		pending, _ = object.AsBytes(state.Items[0])
	}
	if pending == nil {
		return t.TypeErrorf("setstate(): illegal state argument")
	}
	data, err := unpackState(t, state.Items[1], stateSize)
	if err != nil {
		return err
	}
	if size := len(pending.Data()); size > maxPending {
		return t.Raise(t.NewException(object.UnicodeDecodeError,
			t.Text(d.codec.Name), pending.Value(), object.Int(0), object.Int(size), t.Text("pending buffer too large")))
	}
	d.pending, d.state = pending.Data(), cjk.State(data)
	return nil
}
