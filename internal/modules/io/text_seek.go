package io

import (
	"encoding/binary"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/engine/object"
)

// A cookie is a position in a text stream: a place in the buffer at which the decoder held no
// input, and the way from there. Python sees one integer, which in simple cases is Start.
type cookie struct {
	Start   uint64
	Flags   uint64 // of the decoder at Start
	Feed    uint32 // bytes to decode
	Skip    uint32 // bytes of the resulting text to pass over
	IsFinal bool   // the text appears only when the decoder is told that the input ends
}

func (c cookie) value(t *object.Thread) object.Value {
	if c == (cookie{Start: c.Start}) {
		return t.Uint(c.Start)
	}
	digits, _ := binary.Append(nil, binary.LittleEndian, c) // it has a fixed size
	slices.Reverse(digits)
	return t.BigInt(new(big.Int).SetBytes(digits))
}

func toCookie(t *object.Thread, v object.Value) (c cookie, err error) {
	if v, err = t.Index(v); err != nil {
		return c, err
	}
	small, large := v.IntParts()
	switch {
	case small < 0 || large != nil && large.Sign() < 0:
		return c, t.ValueErrorf("negative seek position %s", v)
	case large == nil:
		return cookie{Start: uint64(small)}, nil
	case large.BitLen() > 8*binary.Size(c):
		return c, t.Errorf(object.OverflowError, "int too big to convert")
	}
	digits := large.FillBytes(make([]byte, binary.Size(c)))
	slices.Reverse(digits)
	_, err = binary.Decode(digits, binary.LittleEndian, &c)
	return c, err
}

func (c cookie) isOrigin() bool { return c.Start == 0 && c.Flags == 0 }

// restore puts the decoder in the state that it had at the cookie's Start.
func (c cookie) restore(t *object.Thread, d *textDecoder) error {
	if c.isOrigin() {
		return d.reset(t)
	}
	return d.setState(t, decoderState{flags: c.Flags})
}

func (w *textWrapper) checkCanSeek(t *object.Thread) error {
	if err := w.check(t); err != nil || w.canSeek {
		return err
	}
	return unsupported(t, "underlying stream is not seekable")
}

//py:method tell()
//py:doc Return the current position.
func (w *textWrapper) tell(t *object.Thread) (object.Value, error) {
	if err := w.checkCanSeek(t); err != nil {
		return object.Null, err
	}
	if !w.telling {
		return object.Null, t.Errorf(object.OSError, "telling position disabled by 'next()' call")
	}
	if err := do(t, w.Value(), names.flush); err != nil {
		return object.Null, err
	}
	result, err := w.callBuffer(t, names.tell)
	if err != nil || !w.hasSnapshot {
		return result, err
	}
	position, err := t.ToInt(result)
	if err != nil {
		return object.Null, err
	}
	s := cookieSearch{
		cookie:  cookie{Start: uint64(position - len(w.snapshot.input)), Flags: w.snapshot.flags},
		decoder: &w.codec.decoder, input: w.snapshot.input, wanted: w.consumed,
	}
	if s.wanted == 0 {
		return s.value(t), nil
	}
	guess := s.wanted * len(s.input) / len(w.decoded)
	saved, err := s.decoder.state(t)
	if err != nil {
		return object.Null, err
	}
	newlines := s.decoder.newlines
	if err = s.leap(t, guess); err == nil {
		err = s.creep(t)
	}
	s.decoder.newlines = newlines
	return s.value(t), finally(t, err, func() error { return s.decoder.setState(t, saved) })
}

// A cookieSearch moves a cookie forward to the last place it can start before the wanted text is used up.
type cookieSearch struct {
	cookie
	decoder *textDecoder
	input   string // from Start on
	wanted  int    // bytes of text between Start and the position
}

func (s *cookieSearch) advance(fed, decoded int, flags uint64) {
	s.Start, s.Flags, s.input, s.wanted = s.Start+uint64(fed), flags, s.input[fed:], s.wanted-decoded
}

// leap advances in one step, by backing off from a guess. It leaves the decoder as it is at Start.
func (s *cookieSearch) leap(t *object.Thread, guess int) error {
	for backOff := 1; guess > 0; {
		if err := s.restore(t, s.decoder); err != nil {
			return err
		}
		text, err := s.decoder.decode(t, s.input[:guess], false)
		if err != nil {
			return err
		}
		if len(text) > s.wanted {
			guess, backOff = guess-backOff, 2*backOff
			continue
		}
		state, err := s.decoder.state(t)
		if err != nil || state.input == "" {
			s.advance(guess, len(text), state.flags)
			return err
		}
		guess, backOff = guess-len(state.input), 1
	}
	return s.restore(t, s.decoder)
}

// creep covers the rest of the way a byte at a time.
func (s *cookieSearch) creep(t *object.Thread) error {
	fed, decoded := 0, 0
	for decoded < s.wanted && fed < len(s.input) {
		text, err := s.decoder.decode(t, s.input[fed:fed+1], false)
		if err != nil {
			return err
		}
		fed, decoded = fed+1, decoded+len(text)
		state, err := s.decoder.state(t)
		if err != nil {
			return err
		}
		if state.input == "" && decoded <= s.wanted {
			s.advance(fed, decoded, state.flags)
			fed, decoded = 0, 0
		}
	}
	s.Feed, s.Skip, s.IsFinal = uint32(fed), uint32(s.wanted), decoded < s.wanted
	if !s.IsFinal {
		return nil
	}
	text, err := s.decoder.decode(t, "", true)
	if err == nil && decoded+len(text) < s.wanted {
		err = t.Errorf(object.OSError, "can't reconstruct logical file position")
	}
	return err
}

//py:method seek(cookie, whence=0, /)
//py:doc Move to a position counted from the start (whence 0), the current position (1) or the end (2), and return it.
func (w *textWrapper) seek(t *object.Thread, target object.Value, whence int32) (object.Value, error) {
	if err := w.checkCanSeek(t); err != nil {
		return object.Null, err
	}
	if whence < seekStart || whence > seekEnd {
		return object.Null, t.ValueErrorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if whence != seekStart {
		if zero, err := t.Equal(target, object.Int(0)); err != nil {
			return object.Null, err
		} else if !zero {
			return object.Null, unsupported(t, "can't do nonzero "+[...]string{seekCurrent: "cur", seekEnd: "end"}[whence]+"-relative seeks")
		}
	}
	if whence == seekEnd {
		return w.seekToEnd(t)
	}
	if whence == seekCurrent {
		var err error
		if target, err = t.CallMethod(w.Value(), names.tell); err != nil {
			return object.Null, err
		}
	}
	defer t.Release(t.Hold(target))
	c, err := toCookie(t, target)
	if err != nil {
		return object.Null, err
	}
	return target, w.seekTo(t, c)
}

func (w *textWrapper) seekToEnd(t *object.Thread) (object.Value, error) {
	if err := do(t, w.Value(), names.flush); err != nil {
		return object.Null, err
	}
	w.forgetInput()
	if err := w.codec.decoder.reset(t); err != nil {
		return object.Null, err
	}
	end, err := w.callBuffer(t, names.seek, object.Int(0), object.Int(seekEnd))
	if err != nil {
		return object.Null, err
	}
	return end, w.codec.encoder.restart(t, end == object.Int(0))
}

func (w *textWrapper) seekTo(t *object.Thread, c cookie) error {
	if err := do(t, w.Value(), names.flush); err != nil {
		return err
	}
	if _, err := w.callBuffer(t, names.seek, t.Uint(c.Start)); err != nil {
		return err
	}
	w.forgetInput()
	if err := c.restore(t, &w.codec.decoder); err != nil {
		return err
	}
	w.snapshot, w.hasSnapshot = decoderState{flags: c.Flags}, w.codec.reads
	if c.Skip > 0 {
		input, err := w.readBuffer(t, names.read, object.Int(c.Feed))
		if err != nil {
			return err
		}
		text, err := w.codec.decoder.decode(t, input, c.IsFinal)
		if err != nil {
			return err
		}
		skip := int(c.Skip)
		if skip > len(text) || skip < len(text) && !utf8.RuneStart(text[skip]) {
			return t.Errorf(object.OSError, "can't restore logical file position")
		}
		w.snapshot.input, w.decoded, w.consumed, w.hasDecoded = input, text, skip, true
	}
	return w.codec.encoder.restart(t, c.isOrigin())
}
