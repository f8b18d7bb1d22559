package lzma

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/ulikunitz/xz/lzma"
)

const (
	filterDelta   = 3
	filterX86     = 4
	filterPowerPC = 5
	filterIA64    = 6
	filterARM     = 7
	filterThumb   = 8
	filterSPARC   = 9
	filterLZMA2   = 0x21
	filterLZMA1   = 0x4000000000000001

	// A writer allocates its whole dictionary at once, and gains little from a larger one.
	largestWriterDictionary = 8 << 20
	largestDictionaryCode   = 40
	coderStateSize          = 128 << 10

	unknownSize = math.MaxUint64 // in the header of a .lzma file
)

// A filter is one stage of a stream's coding.
type filter struct {
	id                    uint64
	dictSize, lc, lp, pb  uint32
	distance, startOffset uint32
}

func (f *filter) isCoder() bool  { return f.id == filterLZMA1 || f.id == filterLZMA2 }
func (f *filter) isBranch() bool { return f.id >= filterX86 && f.id <= filterSPARC }

func (f *filter) isValid() bool {
	if f.id == filterDelta {
		return f.distance >= 1 && f.distance <= 256
	}
	return f.lc <= 4 && f.lp <= 4-f.lc && f.pb <= 4
}

func (f *filter) writerSize() int { return 6*int(f.dictSize) + coderStateSize }

func dictionaryOfCode(code byte) uint32 {
	if code == largestDictionaryCode {
		return math.MaxUint32
	}
	return uint32(2|code&1) << (code/2 + 11)
}

func (f *filter) properties() []byte {
	switch {
	case f.id == filterLZMA1:
		return binary.LittleEndian.AppendUint32([]byte{byte((f.pb*5+f.lp)*9 + f.lc)}, f.dictSize)
	case f.id == filterLZMA2:
		var code byte
		for dictionaryOfCode(code) < f.dictSize {
			code++
		}
		return []byte{code}
	case f.id == filterDelta:
		return []byte{byte(f.distance - 1)}
	case f.startOffset != 0:
		return binary.LittleEndian.AppendUint32(nil, f.startOffset)
	}
	return nil
}

func parseFilter(id uint64, p []byte) (filter, error) {
	f := filter{id: id}
	switch {
	case id == filterLZMA1 && len(p) == 5:
		f.lc, f.lp, f.pb, f.dictSize = uint32(p[0]%9), uint32(p[0]/9%5), uint32(p[0]/45), binary.LittleEndian.Uint32(p[1:])
	case id == filterLZMA2 && len(p) == 1 && p[0] <= largestDictionaryCode:
		f.dictSize = dictionaryOfCode(p[0])
	case id == filterDelta && len(p) == 1:
		f.distance = uint32(p[0]) + 1
	case f.isBranch() && len(p) == 4:
		f.startOffset = binary.LittleEndian.Uint32(p)
	case !f.isBranch() || len(p) > 0:
		return f, errOptions
	}
	if !f.isValid() {
		return f, errOptions
	}
	return f, nil
}

func (f *filter) literalModel() *lzma.Properties {
	return &lzma.Properties{LC: int(f.lc), LP: int(f.lp), PB: int(f.pb)}
}

func (f *filter) capacity() int { return max(int(f.dictSize), lzma.MinDictCap) }

func (f *filter) aloneWriter(w io.Writer) (io.WriteCloser, error) {
	return lzma.WriterConfig{Properties: f.literalModel(), DictCap: f.capacity(), EOSMarker: true}.NewWriter(w)
}

// A chain is the filters of a stream, in the order in which they compress.
type chain []filter

func (c chain) coder() *filter { return &c[len(c)-1] }

func (c chain) verify() error {
	if len(c) == 0 {
		return errOptions
	}
	for i, f := range c {
		if !f.isValid() || f.isCoder() != (i == len(c)-1) {
			return errOptions
		}
	}
	return nil
}

func (c chain) writer(output io.Writer) (w io.WriteCloser, err error) {
	if f := c.coder(); f.id == filterLZMA1 {
		w, err = f.aloneWriter(&headless{output, lzma.HeaderLen})
	} else {
		w, err = lzma.Writer2Config{Properties: f.literalModel(), DictCap: f.capacity()}.NewWriter2(output)
	}
	for _, f := range slices.Backward(c[:len(c)-1]) {
		w = &convertingWriter{next: w, convert: f.converter(true)}
	}
	return w, err
}

func (c chain) reader(in *input) (r io.Reader, err error) {
	if f := c.coder(); f.id == filterLZMA1 {
		r, err = newLZMA1Reader(in, f, unknownSize)
	} else {
		r, err = newLZMA2Reader(in, f)
	}
	for _, f := range slices.Backward(c[:len(c)-1]) {
		r = &convertingReader{source: r, convert: f.converter(false)}
	}
	return r, err
}

// headless drops the first bytes that are written to it.
type headless struct {
	io.Writer
	skip int
}

func (h *headless) Write(p []byte) (int, error) {
	skipped := min(h.skip, len(p))
	h.skip -= skipped
	n, err := h.Writer.Write(p[skipped:])
	return skipped + n, err
}
