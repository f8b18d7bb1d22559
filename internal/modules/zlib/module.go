// Package zlib is the module zlib: DEFLATE streams, bare or in the zlib and gzip containers.
package zlib

import (
	"errors"
	"hash/crc32"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/binascii"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is zlib.
var Module = &object.ModuleDef{
	Name:      "zlib",
	Doc:       "Compresses and decompresses data in the formats of zlib and gzip.",
	Functions: functions,
	Types:     []*object.Type{zlibError, bufferedDecompressorType},
	Constants: addConstants,
}

//py:exception zlib.error var=zlibError

const (
	maxWindowBits = 15
	methodDeflate = 8

	noFlush      = 0
	partialFlush = 1
	syncFlush    = 2
	fullFlush    = 3
	finishFlush  = 4
	blockFlush   = 5

	huffmanOnlyStrategy = 2
	lastStrategy        = 4

	// interfaceVersion is the release of zlib whose interface this module has.
	interfaceVersion = "1.3.1"
)

func addConstants(add func(string, object.Value)) {
	for _, c := range []struct {
		name  string
		value int
	}{
		{"MAX_WBITS", maxWindowBits}, {"DEFLATED", methodDeflate}, {"DEF_MEM_LEVEL", 8}, {"DEF_BUF_SIZE", 16 << 10},
		{"Z_NO_COMPRESSION", 0}, {"Z_BEST_SPEED", 1}, {"Z_BEST_COMPRESSION", 9}, {"Z_DEFAULT_COMPRESSION", -1},
		{"Z_DEFAULT_STRATEGY", 0}, {"Z_FILTERED", 1}, {"Z_HUFFMAN_ONLY", huffmanOnlyStrategy}, {"Z_RLE", 3}, {"Z_FIXED", lastStrategy},
		{"Z_NO_FLUSH", noFlush}, {"Z_PARTIAL_FLUSH", partialFlush}, {"Z_SYNC_FLUSH", syncFlush}, {"Z_FULL_FLUSH", fullFlush},
		{"Z_FINISH", finishFlush}, {"Z_BLOCK", blockFlush}, {"Z_TREES", 6},
	} {
		add(c.name, object.Int(c.value))
	}
	add("ZLIB_VERSION", object.SharedStr(interfaceVersion).Value())
	add("ZLIB_RUNTIME_VERSION", object.SharedStr(interfaceVersion).Value())
	add("__version__", object.SharedStr("1.0").Value())
}

// A fault is a complaint about a stream, with zlib's number for it.
type fault struct {
	code   int
	reason string
}

func (f fault) Error() string { return f.reason }

var (
	errNeedDictionary = fault{code: 2}
	errState          = fault{-2, "inconsistent stream state"}
	errTruncated      = fault{-5, "incomplete or truncated stream"}
)

func badData(reason string) error { return fault{-3, reason} }

// raise turns a fault into zlib.error, and leaves other errors as they are.
func raise(t *object.Thread, err error, doing string) error {
	f, ok := errors.AsType[fault](err)
	switch {
	case !ok:
		return err
	case f.reason == "":
		return t.Errorf(zlibError, "Error %d while %s", f.code, doing)
	}
	return t.Errorf(zlibError, "Error %d while %s: %s", f.code, doing, f.reason)
}

// dictionaryOf copies the argument zdict, and gives nil if there is none.
func dictionaryOf(t *object.Thread, zdict object.Value) ([]byte, error) {
	if zdict.IsNull() {
		return nil, nil
	}
	data, err := t.ToBytes(zdict)
	if err == nil {
		err = t.Reserve(len(data))
	}
	if err != nil {
		return nil, err
	}
	return append([]byte{}, data...), nil
}

//py:function crc32(data, value=0, /)
//py:doc Return the CRC-32 of data, continuing from value.
func checksumCRC(data []byte, value binascii.Checksum) uint32 {
	return crc32.Update(uint32(value), crc32.IEEETable, data)
}

//py:function adler32(data, value=1, /)
//py:doc Return the Adler-32 checksum of data, continuing from value.
func checksumAdler(data []byte, value binascii.Checksum) uint32 {
	return updateAdler(uint32(value), data)
}
