package lzma

// A dictionary is the recent output, in a ring. It grows as the stream does, since a header may ask for gigabytes.
type dictionary struct {
	ring     []byte
	capacity int // the size at which the ring stops growing
	next     int
	total    uint64 // the bytes since the last reset
}

// makeRoom returns how many bytes, up to size, can be written in one run.
func (d *dictionary) makeRoom(in *input, size int) (int, error) {
	const firstSize = 32 << 10
	switch {
	case d.next < len(d.ring):
	case len(d.ring) == d.capacity:
		d.next = 0
	default:
		grown := min(max(firstSize, 4*len(d.ring)), d.capacity)
		if err := in.source.Claim(grown + coderStateSize); err != nil {
			return 0, err
		}
		ring := make([]byte, grown)
		copy(ring, d.ring)
		d.ring = ring
	}
	return min(size, len(d.ring)-d.next), nil
}

func (d *dictionary) reset() { d.next, d.total = 0, 0 }

// holds reports whether there is a byte at a distance, which is 0 for the last one.
func (d *dictionary) holds(distance uint32) bool {
	return uint64(distance) < min(d.total, uint64(d.capacity))
}

func (d *dictionary) index(distance uint32) int {
	i := d.next - int(distance) - 1
	if i < 0 {
		i += len(d.ring)
	}
	return i
}

func (d *dictionary) at(distance uint32) byte { return d.ring[d.index(distance)] }

func (d *dictionary) advance(n int) { d.next, d.total = d.next+n, d.total+uint64(n) }

func (d *dictionary) put(c byte) {
	d.ring[d.next] = c
	d.advance(1)
}

// repeat writes size bytes from a distance back. They may include those that it writes.
func (d *dictionary) repeat(distance uint32, size int) {
	for end := d.next + size; d.next < end; {
		if from := d.index(distance); from >= d.next {
			d.advance(copy(d.ring[d.next:end], d.ring[from:]))
		} else {
			for d.next < end {
				d.advance(copy(d.ring[d.next:end], d.ring[from:d.next]))
			}
		}
	}
}
