// Package zstd is the module _zstd.
package zstd

import (
	"math"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/compression"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _zstd.
var Module = &object.ModuleDef{
	Name:      "_zstd",
	Doc:       "Compresses and decompresses data in the Zstandard format.",
	Functions: functions,
	Types:     []*object.Type{zstdError, compressorType, decompressorType, dictionaryType},
	Constants: addConstants,
}

//py:exception _zstd.ZstdError var=zstdError

const (
	defaultLevel = 3
	blockSize    = 128 << 10

	levelParameter        = 100
	windowParameter       = 101
	sizeParameter         = 200
	dictionaryIDParameter = 202
	checksumParameter     = 201
	windowLimitParameter  = 100
)

var format = &compression.Format{
	AtEnd: "Already at the end of a Zstandard frame.",
	Complaint: func(t *object.Thread, err error) error {
		return t.Errorf(zstdError, "Unable to process Zstandard data: %s", err.Error())
	},
}

type parameter struct {
	name            string
	id, least, most int
}

var compressionParameters = []parameter{
	{"compressionLevel", levelParameter, -blockSize, 22}, {"windowLog", windowParameter, 10, 31}, {"hashLog", 102, 6, 30},
	{"chainLog", 103, 6, 30}, {"searchLog", 104, 1, 30}, {"minMatch", 105, 3, 7}, {"targetLength", 106, 0, blockSize},
	{"strategy", 107, 1, 9}, {"enableLongDistanceMatching", 160, 0, 2}, {"ldmHashLog", 161, 6, 30}, {"ldmMinMatch", 162, 4, 4096},
	{"ldmBucketSizeLog", 163, 1, 8}, {"ldmHashRateLog", 164, 0, 25}, {"contentSizeFlag", sizeParameter, 0, 1},
	{"checksumFlag", checksumParameter, 0, 1}, {"dictIDFlag", dictionaryIDParameter, 0, 1}, {"nbWorkers", 400, 0, 256}, {"jobSize", 401, 0, 1 << 30},
	{"overlapLog", 402, 0, 9},
}

var decompressionParameters = []parameter{{"windowLogMax", windowLimitParameter, 10, 31}}

func addConstants(add func(string, object.Value)) {
	for _, p := range compressionParameters {
		add("ZSTD_c_"+p.name, object.Int(p.id))
	}
	for _, p := range decompressionParameters {
		add("ZSTD_d_"+p.name, object.Int(p.id))
	}
	for i, name := range []string{"fast", "dfast", "greedy", "lazy", "lazy2", "btlazy2", "btopt", "btultra", "btultra2"} {
		add("ZSTD_"+name, object.Int(i+1))
	}
	// The release of libzstd whose interface this module has.
	add("zstd_version", object.SharedStr("1.5.7").Value())
	add("zstd_version_number", object.Int(10507))
	add("ZSTD_CLEVEL_DEFAULT", object.Int(defaultLevel))
	add("ZSTD_DStreamOutSize", object.Int(blockSize))
}

func findParameter(id int, forCompression bool) (p parameter, kind string, ok bool) {
	table, kind := decompressionParameters, "decompression"
	if forCompression {
		table, kind = compressionParameters, "compression"
	}
	for _, p := range table {
		if p.id == id {
			return p, kind, true
		}
	}
	return p, kind, false
}

//py:function get_param_bounds(parameter, is_compress)
//py:doc Return the least and the greatest value of a parameter.
func parameterBounds(t *object.Thread, id int, forCompression bool) (object.Value, error) {
	p, kind, ok := findParameter(id, forCompression)
	if !ok {
		return object.Null, t.Errorf(zstdError, "Unable to get zstd %s parameter bounds: Unsupported parameter", kind)
	}
	return t.Pack(object.Int(p.least), object.Int(p.most)), nil
}

//py:state
type parameterTypes struct{ compression, decompression *object.Type }

var parameterTypesKey = object.NewStateKey[parameterTypes]()

//py:function set_parameter_types(c_parameter_type, d_parameter_type)
//py:doc Name the enumerations of parameters, so that one is not taken for the other.
func setParameterTypes(t *object.Thread, forCompression, forDecompression *object.Type) {
	*parameterTypesKey.Get(t) = parameterTypes{forCompression, forDecompression}
}

// optionsOf checks the argument options. A value of 0 chooses the default.
func optionsOf(t *object.Thread, v object.Value, forCompression bool) (map[int]int, error) {
	options := map[int]int{}
	if v.IsNone() {
		return options, nil
	}
	given, ok := object.AsDict(v)
	if !ok {
		return nil, t.TypeErrorf("argument 'options' must be dict, not %s", v.TypeName())
	}
	wrongType := parameterTypesKey.Get(t).compression
	if forCompression {
		wrongType = parameterTypesKey.Get(t).decompression
	}
	for key, value := range given.All() {
		id, err := t.ToInt32(key)
		if err != nil {
			return nil, err
		}
		n, err := t.ToInt32(value)
		p, kind, known := findParameter(int(id), forCompression)
		switch {
		case err != nil:
			return nil, err
		case key.Type() == wrongType:
			return nil, t.TypeErrorf("%s options dictionary key must not be a %s attribute", kind, key.TypeName())
		case !known:
			return nil, t.ValueErrorf("invalid %s parameter 'unknown parameter (key %d)'", kind, id)
		case n != 0 && (int(n) < p.least || int(n) > p.most):
			return nil, t.ValueErrorf("%s parameter '%s' received an illegal value %d; the valid range is [%d, %d]", kind, p.name, n, p.least, p.most)
		}
		options[p.id] = int(n)
	}
	return options, nil
}

//py:function get_frame_info(frame_buffer)
//py:doc Return a frame's decompressed size, or None if it is not recorded, and the ID of its dictionary.
func frameInfo(t *object.Thread, data []byte) (object.Value, error) {
	var header zstd.Header
	if err := header.Decode(data); err != nil {
		return object.Null, t.Errorf(zstdError, "Error when getting information from the header of a Zstandard frame: %s", err.Error())
	}
	size := object.None
	if header.Skippable || header.HasFCS && header.FrameContentSize != math.MaxUint64 {
		size = t.Uint(header.FrameContentSize)
	}
	return t.Pack(size, object.Int(header.DictionaryID)), nil
}
