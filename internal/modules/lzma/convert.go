package lzma

import (
	"encoding/binary"
	"io"
)

// A converter is a filter that changes bytes in place. It returns how many it has finished with.
// It is offered the rest again, and those at the end of the stream stay as they are.
type converter func(p []byte) int

func (f *filter) converter(encoding bool) converter {
	if f.id == filterDelta {
		return deltaConverter(byte(f.distance), encoding)
	}
	b := &brancher{position: f.startOffset, encoding: encoding, lastCall: f.startOffset - 2*callSize}
	switch f.id {
	case filterX86:
		return b.scan(callSize, b.x86)
	case filterPowerPC:
		return b.scan(4, b.powerPC)
	case filterIA64:
		return b.scan(16, b.ia64)
	case filterARM:
		return b.scan(4, b.arm)
	case filterThumb:
		return b.scan(4, b.thumb)
	}
	return b.scan(4, b.sparc)
}

func deltaConverter(distance byte, encoding bool) converter {
	var history [256]byte // its indexes wrap around, so a distance of 256 is 0
	var next byte
	return func(p []byte) int {
		for i, plain := range p {
			if earlier := history[next-distance]; encoding {
				p[i] -= earlier
			} else {
				plain += earlier
				p[i] = plain
			}
			history[next] = plain
			next++
		}
		return len(p)
	}
}

// A brancher makes the targets of calls in machine code absolute, so that they repeat, or relative again.
type brancher struct {
	position uint32
	encoding bool
	lastCall uint32 // for x86: where the last opcode of a call was
	skipped  uint32 // for x86: a bit for each recent one that was left alone
}

// scan applies step, which looks at width bytes and returns how many it used.
func (b *brancher) scan(width int, step func([]byte) int) converter {
	return func(p []byte) (done int) {
		for done+width <= len(p) {
			n := step(p[done:])
			done, b.position = done+n, b.position+uint32(n)
		}
		return done
	}
}

// move converts a target that is relative to some bytes past the instruction.
func (b *brancher) move(target, past uint32) uint32 {
	if b.encoding {
		return target + b.position + past
	}
	return target - b.position - past
}

func (b *brancher) powerPC(p []byte) int {
	if word := binary.BigEndian.Uint32(p); word&0xfc000003 == 0x48000001 {
		binary.BigEndian.PutUint32(p, 0x48000001|b.move(word&0x03fffffc, 0)&0x03ffffff)
	}
	return 4
}

func (b *brancher) arm(p []byte) int {
	if word := binary.LittleEndian.Uint32(p); word>>24 == 0xeb {
		binary.LittleEndian.PutUint32(p, 0xeb000000|b.move(word<<2, 8)>>2&0xffffff)
	}
	return 4
}

func (b *brancher) thumb(p []byte) int {
	word := binary.LittleEndian.Uint32(p)
	if word&0xf800f800 != 0xf800f000 {
		return 2
	}
	target := b.move(word&0x7ff<<12|word>>16&0x7ff<<1, 4)
	binary.LittleEndian.PutUint32(p, 0xf800f000|target>>12&0x7ff|target>>1&0x7ff<<16)
	return 4
}

func (b *brancher) sparc(p []byte) int {
	if word := binary.BigEndian.Uint32(p); word>>22 == 0x100 || word>>22 == 0x1ff {
		target := b.move(word<<2, 0) >> 2
		binary.BigEndian.PutUint32(p, 0x40000000|-(target&0x400000)&0x3fffffff|target&0x3fffff)
	}
	return 4
}

// branchSlots has, for the templates from 16 up, a bit for each slot of a bundle that holds a branch.
var branchSlots = [32]byte{16: 4, 4, 6, 6, 0, 0, 7, 7, 4, 4, 0, 0, 4, 4}

func (b *brancher) ia64(p []byte) int {
	for slot := range 3 {
		var window [8]byte
		start := 5 + 41*slot
		copy(window[:6], p[start/8:])
		bits, shift := binary.LittleEndian.Uint64(window[:]), start%8
		op := bits >> shift
		if branchSlots[p[0]&0x1f]>>slot&1 == 0 || op>>37&0xf != 5 || op>>9&7 != 0 {
			continue
		}
		target := uint64(b.move(uint32(op>>13&0xfffff|op>>36&1<<20)<<4, 0) >> 4)
		op = op&^(0x8fffff<<13) | target&0xfffff<<13 | target>>20&1<<36
		binary.LittleEndian.PutUint64(window[:], bits&(1<<shift-1)|op<<shift)
		copy(p[start/8:], window[:6])
	}
	return 16
}

const callSize = 5

func isNear(top byte) bool { return top == 0 || top == 0xff }

func (b *brancher) x86(p []byte) int {
	if p[0]&0xfe != 0xe8 {
		return 1
	}
	for range min(b.position-b.lastCall, 2*callSize) {
		b.skipped = b.skipped & 0x77 << 1
	}
	b.lastCall = b.position
	overlap := b.skipped >> 1
	if !isNear(p[4]) || overlap > 4 || overlap == 3 {
		if b.skipped |= 1; isNear(p[4]) {
			b.skipped |= 0x10
		}
		return 1
	}
	target := b.move(binary.LittleEndian.Uint32(p[1:]), callSize)
	// The result must not make an opcode that was left alone look like a near call.
	if shift := 24 - 8*[...]uint32{0, 1, 2, 2, 3}[overlap]; overlap != 0 && isNear(byte(target>>shift)) {
		target = b.move(target^(1<<(shift+8)-1), callSize)
	}
	binary.LittleEndian.PutUint32(p[1:], target&0xffffff|-(target&0x1000000))
	b.skipped = 0
	return callSize
}

type convertingWriter struct {
	next    io.WriteCloser
	convert converter
	pending []byte
}

func (c *convertingWriter) Write(p []byte) (int, error) {
	c.pending = append(c.pending, p...)
	n := c.convert(c.pending)
	_, err := c.next.Write(c.pending[:n])
	c.pending = append(c.pending[:0], c.pending[n:]...)
	return len(p), err
}

func (c *convertingWriter) Close() error {
	if _, err := c.next.Write(c.pending); err != nil {
		return err
	}
	return c.next.Close()
}

type convertingReader struct {
	source  io.Reader
	convert converter
	pending []byte
	ready   int // how much of pending has been converted
	err     error
}

func (c *convertingReader) Read(p []byte) (n int, err error) {
	if c.ready == 0 && c.err == nil {
		n, c.err = c.source.Read(p)
		c.pending = append(c.pending, p[:n]...)
		if c.ready = c.convert(c.pending); c.err == io.EOF {
			c.ready = len(c.pending)
		}
	}
	n = copy(p, c.pending[:c.ready])
	if c.pending, c.ready = c.pending[n:], c.ready-n; c.ready > 0 {
		return n, nil
	}
	return n, c.err
}
