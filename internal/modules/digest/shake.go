package digest

import (
	"crypto/sha3"
	"hash"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// Shake presents an extendable-output function as a hash whose fixed digest is empty.
type Shake struct{ sha3.SHAKE }

func (*Shake) Size() int                     { return 0 }
func (*Shake) Sum(b []byte) []byte           { return b }
func (s *Shake) Clone() (hash.Cloner, error) { return new(*s), nil }

const maxOutput = 1<<29 - 1

// Squeeze returns length bytes of output from a hash whose State is a Shake.
func (h *Hash) Squeeze(t *object.Thread, length int) ([]byte, error) {
	switch {
	case length < 0:
		return nil, t.ValueErrorf("Cannot convert negative int")
	case length > maxOutput:
		return nil, t.ValueErrorf("length is too large")
	}
	if err := t.Reserve(length); err != nil {
		return nil, err
	}
	out, state := make([]byte, length), *h.State.(*Shake)
	for chunk := range slices.Chunk(out, ChunkSize) {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		_, _ = state.Read(chunk) // it never fails
	}
	return out, nil
}

// SqueezeHex is Squeeze, in hexadecimal.
func (h *Hash) SqueezeHex(t *object.Thread, length int) (string, error) {
	out, err := h.Squeeze(t, length)
	if err != nil {
		return "", err
	}
	return t.Hex(out, object.Null, 0)
}
