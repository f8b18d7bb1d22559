// Package digest is the hash object that the hash and HMAC modules share.
package digest

import (
	"encoding/hex"
	"hash"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Hash is the base of every type of hash object.
//
//py:type _hash
type Hash struct {
	object.Header
	name  string      `py:"name"`
	State hash.Cloner `walk:"opaque" copy:"more"`
}

const (
	// stateSize is roughly the memory behind a State.
	stateSize = 400
	// ChunkSize is how many bytes are hashed between polls.
	ChunkSize = 1 << 20
)

func (*Hash) walkMore(w *object.Walker) { w.Charge(stateSize) }

func (h *Hash) relinkMore(c *object.Copier) {
	var err error
	if h.State, err = h.State.Clone(); err != nil {
		c.Refuse("a hash whose state cannot be copied")
	}
	c.Thread().Charge(stateSize)
}

// New returns a hash object of a type derived from HashType. It feeds state the constructor's
// argument data, or its older name string; both may be null.
func New(t *object.Thread, cls *object.Type, name string, state hash.Hash, data, oldData object.Value) (*Hash, error) {
	if !data.IsNull() && !oldData.IsNull() {
		return nil, t.TypeErrorf("'data' and 'string' are mutually exclusive and support for 'string' keyword parameter " +
			"is slated for removal in a future version.")
	}
	t.Charge(stateSize)
	h := &Hash{t.Header(cls), name, state.(hash.Cloner)}
	if data = data.Or(oldData); data.IsNull() {
		return h, nil
	}
	return h, h.update(t, data)
}

//py:method update(data, /)
//py:doc Hash some more bytes.
func (h *Hash) update(t *object.Thread, v object.Value) error {
	switch {
	case v.IsA(object.StrType):
		return t.TypeErrorf("Strings must be encoded before hashing")
	case !v.HasBuffer():
		return t.TypeErrorf("object supporting the buffer API required")
	}
	data, err := t.ToBytes(v)
	if err != nil {
		return err
	}
	return feed(t, h.State, data)
}

func feed(t *object.Thread, state hash.Hash, data []byte) error {
	for chunk := range slices.Chunk(data, ChunkSize) {
		if err := t.Poll(); err != nil {
			return err
		}
		state.Write(chunk)
	}
	return nil
}

//py:method digest()
//py:doc Return the digest of the bytes so far.
func (h *Hash) digest() []byte { return h.State.Sum(nil) }

//py:method hexdigest()
//py:doc Return the digest of the bytes so far, in hexadecimal.
func (h *Hash) hexDigest() string { return hex.EncodeToString(h.digest()) }

//py:method copy()
//py:doc Return an independent hash object in the same state.
func (h *Hash) copy(t *object.Thread) (*Hash, error) {
	state, err := h.State.Clone()
	if err != nil {
		return nil, t.ValueErrorf("%v", err)
	}
	return New(t, h.Type(), h.name, state, object.Null, object.Null)
}

// Name is the name of the algorithm.
func (h *Hash) Name() string { return h.name }

//py:getter digest_size
func (h *Hash) digestSize() int { return h.State.Size() }

//py:getter block_size
func (h *Hash) blockSize() int { return h.State.BlockSize() }
