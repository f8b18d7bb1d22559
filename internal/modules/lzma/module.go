// Package lzma is the module _lzma: LZMA streams, raw or in the .xz and .lzma containers.
package lzma

import (
	"errors"
	"io"
	"math"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/modules/compression"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _lzma.
var Module = &object.ModuleDef{
	Name:      "_lzma",
	Doc:       "Compresses and decompresses data in the formats of xz and lzma.",
	Functions: functions,
	Types:     []*object.Type{lzmaError, compressorType, decompressorType},
	Constants: addConstants,
}

//py:exception _lzma.LZMAError var=lzmaError

const (
	formatAuto = iota
	formatXZ
	formatAlone
	formatRaw
)

func addConstants(add func(string, object.Value)) {
	for _, c := range []struct {
		name  string
		value int64
	}{
		{"FORMAT_AUTO", formatAuto}, {"FORMAT_XZ", formatXZ}, {"FORMAT_ALONE", formatAlone}, {"FORMAT_RAW", formatRaw},
		{"CHECK_NONE", checkNone}, {"CHECK_CRC32", checkCRC32}, {"CHECK_CRC64", checkCRC64}, {"CHECK_SHA256", checkSHA256},
		{"CHECK_ID_MAX", checkUnknown - 1}, {"CHECK_UNKNOWN", checkUnknown},
		{"FILTER_LZMA1", filterLZMA1}, {"FILTER_LZMA2", filterLZMA2}, {"FILTER_DELTA", filterDelta}, {"FILTER_X86", filterX86},
		{"FILTER_POWERPC", filterPowerPC}, {"FILTER_IA64", filterIA64}, {"FILTER_ARM", filterARM},
		{"FILTER_ARMTHUMB", filterThumb}, {"FILTER_SPARC", filterSPARC},
		{"MF_HC3", 3}, {"MF_HC4", 4}, {"MF_BT2", 18}, {"MF_BT3", 19}, {"MF_BT4", 20}, {"MODE_FAST", 1}, {"MODE_NORMAL", 2},
		{"PRESET_DEFAULT", defaultPreset}, {"PRESET_EXTREME", extremePreset},
	} {
		add(c.name, object.Int(c.value))
	}
}

// A fault is the message of an LZMAError.
type fault string

func (f fault) Error() string { return string(f) }

const (
	errCorrupt fault = "Corrupt input data"
	errFormat  fault = "Input format not supported by decoder"
	errOptions fault = "Invalid or unsupported options"
	errMemory  fault = "Memory usage limit exceeded"
	errCheck   fault = "Unsupported integrity check"
)

var format = &compression.Format{AtEnd: "Already at end of stream", Complaint: complaint}

func complaint(t *object.Thread, err error) error {
	f, ok := errors.AsType[fault](err)
	if !ok {
		f = errCorrupt
	}
	return t.Errorf(lzmaError, "%s", string(f))
}

//py:function is_check_supported(check_id, /)
//py:doc Return whether an integrity check can be made and verified.
func isCheckSupported(check int32) bool { return check == checkNone || newCheck(int(check)) != nil }

//py:type _lzma.LZMACompressor var=compressorType base=compression.CompressorType

//py:new LZMACompressor(format=1, check=-1, preset=None, filters=None)
func newCompressor(t *object.Thread, cls *object.Type, container, check int32, preset, specifiers object.Value) (*compression.Compressor, error) {
	switch {
	case container != formatXZ && check != -1 && check != checkNone:
		return nil, t.Errorf(lzmaError, "Integrity checks are only supported by FORMAT_XZ")
	case !preset.IsNone() && !specifiers.IsNone():
		return nil, t.ValueErrorf("Cannot specify both preset and filter chain")
	case container < formatXZ || container > formatRaw:
		return nil, t.ValueErrorf("Invalid container format: %d", container)
	case container == formatRaw && specifiers.IsNone():
		return nil, t.ValueErrorf("Must specify filters for FORMAT_RAW")
	case check == -1:
		check = checkCRC64
	case !isCheckSupported(check):
		return nil, complaint(t, errCheck)
	}
	filters, err := chosenChain(t, container, preset, specifiers)
	if err != nil {
		return nil, err
	}
	coder := filters.coder()
	coder.dictSize = min(coder.dictSize, largestWriterDictionary)
	c := object.New[compression.Compressor](t, cls)
	return c, c.Sink.Open(t, format, coder.writerSize(), func(w io.Writer) (io.WriteCloser, error) {
		switch container {
		case formatXZ:
			return newXZWriter(w, filters, int(check))
		case formatAlone:
			return coder.aloneWriter(w)
		}
		return filters.writer(w)
	})
}

// chosenChain returns the filters that a preset or a sequence of specifiers stands for.
func chosenChain(t *object.Thread, container int32, preset, specifiers object.Value) (chain, error) {
	if specifiers.IsNone() {
		f := filter{id: filterLZMA2}
		if container == formatAlone {
			f.id = filterLZMA1
		}
		err := f.usePreset(t, preset)
		return chain{f}, err
	}
	filters, err := chainOf(t, specifiers)
	switch {
	case err != nil:
		return nil, err
	case container == formatAlone && (len(filters) != 1 || filters[0].id != filterLZMA1):
		return nil, t.ValueErrorf("Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter")
	}
	if err = filters.verify(); err == nil && container == formatXZ && filters.coder().id != filterLZMA2 {
		err = errOptions
	}
	if err != nil {
		return nil, complaint(t, err)
	}
	return filters, nil
}

//py:type _lzma.LZMADecompressor base=compression.DecompressorType
type decompressor struct {
	compression.Decompressor
	input     *input `walk:"opaque" copy:"more"`
	container int32
	filters   chain
}

//py:new LZMADecompressor(format=0, memlimit=None, filters=None)
func newDecompressor(t *object.Thread, cls *object.Type, container int32, memlimit, specifiers object.Value) (_ *decompressor, err error) {
	switch {
	case container == formatRaw && !memlimit.IsNone():
		return nil, t.ValueErrorf("Cannot specify memory limit with FORMAT_RAW")
	case container == formatRaw && specifiers.IsNone():
		return nil, t.ValueErrorf("Must specify filters for FORMAT_RAW")
	case container != formatRaw && !specifiers.IsNone():
		return nil, t.ValueErrorf("Cannot specify filters except with FORMAT_RAW")
	case container < formatAuto || container > formatRaw:
		return nil, t.ValueErrorf("Invalid container format: %d", container)
	}
	in := &input{memoryLimit: math.MaxUint64}
	if container == formatAuto || container == formatXZ {
		in.check = checkUnknown
	}
	var filters chain
	if !memlimit.IsNone() {
		in.memoryLimit, err = unsigned(t, memlimit, math.MaxUint64)
	} else if container == formatRaw {
		filters, err = chosenChain(t, container, object.None, specifiers)
	}
	if err != nil {
		return nil, err
	}
	d := object.New[decompressor](t, cls)
	d.input, d.container, d.filters = in, container, filters
	d.Start(t, format, d.open)
	return d, nil
}

func (d *decompressor) open(source *resumable.Source) (io.Reader, error) {
	if d.input.source = source; d.container == formatRaw {
		return d.filters.reader(d.input)
	}
	return d.input.openContainer(d.container)
}

func (d *decompressor) relinkMore(*object.Copier) {
	d.input = &input{memoryLimit: d.input.memoryLimit, check: d.input.check}
	d.Redirect(d.open)
}

//py:getter check
func (d *decompressor) check() int { return d.input.check }
