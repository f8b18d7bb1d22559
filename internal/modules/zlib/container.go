package zlib

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// A container is what surrounds a DEFLATE stream.
type container uint8

const (
	bare container = iota
	zlibContainer
	gzipContainer
	eitherContainer // until the header has been read
)

const (
	gzipMagic      = "\x1f\x8b"
	zlibDictionary = 0x20

	gzipHeaderSum = 0x02
	gzipExtra     = 0x04
	gzipName      = 0x08
	gzipComment   = 0x10
	gzipReserved  = 0xe0
)

// splitWindowBits takes apart the argument wbits.
func splitWindowBits(wbits int32) (c container, bits int) {
	switch {
	case wbits < 0:
		return bare, -int(wbits)
	case wbits < 16:
		return zlibContainer, int(wbits)
	case wbits < 32:
		return gzipContainer, int(wbits) - 16
	}
	return eitherContainer, int(wbits) - 32
}

// updateAdler continues an Adler-32 checksum, which hash/adler32 cannot do from a given value.
func updateAdler(sum uint32, data []byte) uint32 {
	const modulus, longestRun = 65521, 5552 // a longer run could overflow
	low, high := sum&0xffff%modulus, sum>>16%modulus
	for run := range slices.Chunk(data, longestRun) {
		for _, c := range run {
			low += uint32(c)
			high += low
		}
		low, high = low%modulus, high%modulus
	}
	return high<<16 | low
}

// A summary is what a container's trailer says about the uncompressed data.
type summary struct {
	container container
	checksum  uint32
	size      int64
}

func newSummary(c container) summary {
	if c == zlibContainer {
		return summary{container: c, checksum: 1}
	}
	return summary{container: c}
}

func (s *summary) add(data []byte) {
	s.size += int64(len(data))
	switch s.container {
	case zlibContainer:
		s.checksum = updateAdler(s.checksum, data)
	case gzipContainer:
		s.checksum = crc32.Update(s.checksum, crc32.IEEETable, data)
	}
}

func (s *summary) trailer() []byte {
	switch s.container {
	case zlibContainer:
		return binary.BigEndian.AppendUint32(nil, s.checksum)
	case gzipContainer:
		return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, s.checksum), uint32(s.size))
	}
	return nil
}

// header returns the start of a compressed stream.
func (c container) header(level, bits int, dictionary []byte) []byte {
	switch c {
	case zlibContainer:
		effort := [...]int{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[level]
		word := (bits-8)<<12 | methodDeflate<<8 | effort<<6
		if len(dictionary) > 0 {
			word |= zlibDictionary
		}
		header := binary.BigEndian.AppendUint16(nil, uint16(word+31-word%31))
		if len(dictionary) > 0 {
			header = binary.BigEndian.AppendUint32(header, updateAdler(1, dictionary))
		}
		return header
	case gzipContainer:
		const unix = 3
		effort := [...]byte{0: 4, 1: 4, 9: 2}[level]
		return append([]byte(gzipMagic), methodDeflate, 0, 0, 0, 0, 0, effort, unix)
	}
	return nil
}

// zlibHeaderSize checks the header at the start of data, and returns 0 if it is incomplete.
// Bits of 0 allow any window.
func zlibHeaderSize(data []byte, bits int, dictionary []byte) (int, error) {
	switch window := int(data[0]>>4) + 8; {
	case binary.BigEndian.Uint16(data)%31 != 0:
		return 0, badData("incorrect header check")
	case data[0]&0xf != methodDeflate:
		return 0, badData("unknown compression method")
	case window > maxWindowBits || bits != 0 && window > bits:
		return 0, badData("invalid window size")
	case data[1]&zlibDictionary == 0:
		return 2, nil
	case len(data) < 6:
		return 0, nil
	case dictionary == nil:
		return 0, errNeedDictionary
	case binary.BigEndian.Uint32(data[2:]) != updateAdler(1, dictionary):
		return 0, badData("invalid input data")
	}
	return 6, nil
}

// gzipHeaderSize checks the header at the start of data, and returns 0 if it is incomplete.
func gzipHeaderSize(data []byte) (int, error) {
	switch {
	case string(data[:2]) != gzipMagic:
		return 0, badData("incorrect header check")
	case len(data) < 4:
		return 0, nil
	case data[2] != methodDeflate:
		return 0, badData("unknown compression method")
	case data[3]&gzipReserved != 0:
		return 0, badData("unknown header flags set")
	}
	flags, size := data[3], 10
	if flags&gzipExtra != 0 {
		if size += 2; size <= len(data) {
			size += int(binary.LittleEndian.Uint16(data[size-2:]))
		}
	}
	for _, field := range [...]byte{gzipName, gzipComment} {
		if flags&field != 0 && size <= len(data) {
			length := bytes.IndexByte(data[size:], 0)
			if length < 0 {
				return 0, nil
			}
			size += length + 1
		}
	}
	if flags&gzipHeaderSum != 0 {
		if size += 2; size <= len(data) && binary.LittleEndian.Uint16(data[size-2:]) != uint16(crc32.ChecksumIEEE(data[:size-2])) {
			return 0, badData("header crc mismatch")
		}
	}
	if size > len(data) {
		return 0, nil
	}
	return size, nil
}
