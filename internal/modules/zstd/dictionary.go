package zstd

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	dictionaryMagic    = "\x37\xa4\x30\xec"
	smallestDictionary = 8
)

// The ways to use a dictionary.
const (
	digested = iota
	undigested
	prefix
)

//py:type _zstd.ZstdDict
//py:doc Data that many small inputs have in common.
type dictionary struct {
	object.Header
	content *object.Bytes `py:"dict_content"`
}

//py:new ZstdDict(dict_content, /, *, is_raw=False)
func newDictionary(t *object.Thread, cls *object.Type, content []byte, raw bool) (d *dictionary, err error) {
	if len(content) < smallestDictionary {
		return nil, t.ValueErrorf("Zstandard dictionary content too short (must have at least eight bytes)")
	}
	d = object.New[dictionary](t, cls)
	if d.content, err = t.CopyBytes(content); err == nil && !raw && d.id() == 0 {
		err = t.ValueErrorf("invalid Zstandard dictionary")
	}
	return d, err
}

//py:getter dict_id
func (d *dictionary) id() uint32 {
	rest, ok := strings.CutPrefix(d.content.Data(), dictionaryMagic)
	if !ok {
		return 0
	}
	return binary.LittleEndian.Uint32(object.ViewBytes(rest))
}

//py:slot Len
func (d *dictionary) length() int { return len(d.content.Data()) }

//py:slot Repr
func (d *dictionary) repr() string {
	return fmt.Sprintf("<ZstdDict dict_id=%d dict_size=%d>", d.id(), d.length())
}

//py:getter as_digested_dict
func (d *dictionary) asDigested(t *object.Thread) object.Value {
	return t.Pack(d.Value(), object.Int(digested))
}

//py:getter as_undigested_dict
func (d *dictionary) asUndigested(t *object.Thread) object.Value {
	return t.Pack(d.Value(), object.Int(undigested))
}

//py:getter as_prefix
func (d *dictionary) asPrefix(t *object.Thread) object.Value {
	return t.Pack(d.Value(), object.Int(prefix))
}

// history is the argument zstd_dict.
type history struct {
	content  []byte
	id       uint32 // 0 if the content is only text to refer to
	isPrefix bool   // it is for one frame
}

func toHistory(t *object.Thread, v object.Value) (history, error) {
	if v.IsNone() {
		return history{}, nil
	}
	use := int64(digested)
	if pair, ok := v.ExactItems(); ok && len(pair) == 2 && pair[1].IsSmallInt() {
		v, use = pair[0], pair[1].SmallInt()
	}
	d, ok := asDictionary(v)
	if !ok || use < digested || use > prefix {
		return history{}, t.TypeErrorf("zstd_dict argument should be a ZstdDict object.")
	}
	h := history{content: object.ViewBytes(d.content.Data()), isPrefix: use == prefix}
	if !h.isPrefix {
		h.id = d.id()
	}
	return h, nil
}

func (h history) encoderOptions() []zstd.EOption {
	switch {
	case h.content == nil:
		return nil
	case h.id == 0:
		return []zstd.EOption{zstd.WithEncoderDictRaw(0, h.content)}
	}
	return []zstd.EOption{zstd.WithEncoderDict(h.content)}
}

func (h history) decoderOptions() []zstd.DOption {
	switch {
	case h.content == nil:
		return nil
	case h.id == 0:
		return []zstd.DOption{zstd.WithDecoderDictRaw(0, h.content)}
	}
	return []zstd.DOption{zstd.WithDecoderDicts(h.content)}
}

//py:function train_dict(*args)
//py:function finalize_dict(*args)
//py:doc Not supported.
func train(t *object.Thread, _ []object.Value) error {
	return t.Errorf(object.NotImplementedError, "subpy can use Zstandard dictionaries, but cannot train them")
}
