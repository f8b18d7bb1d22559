package bytecode

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// Deferred is marshalled code that has been checked, but not decoded. Most functions of a module are never called,
// so most stay that way. Any goroutine may use it.
type Deferred struct {
	image            *image
	start, tail, end int32 // of its first field, of its LocalKinds, and of what follows it
}

func (*Deferred) isConst() {}

// An image is marshal data with an index, so that it can be read from the middle.
type image struct {
	data  []byte
	refs  []int32    // where each object that a reference may name starts
	codes []Deferred // by start

	mu        sync.Mutex      // held while reading
	sequences map[int32]Const // by where they start, those decoded that a reference may name
}

// Defer is Unmarshal for data that never changes. The result is a *Deferred, whose strings and tables are parts of data,
// or a *Code if data is unlike what compilers write.
func Defer(data []byte) (Const, error) {
	if root := scanImage(data); root != nil {
		return root, nil
	}
	code, err := Unmarshal(data)
	if err != nil {
		return nil, err
	}
	return code, nil
}

// Size returns the bytes that the data and its index take, for all the code in it.
func (d *Deferred) Size() (data, index int) {
	return cap(d.image.data), 4*cap(d.image.refs) + cap(d.image.codes)*int(unsafe.Sizeof(*d))
}

// Head returns what it takes to make a function of the code.
func (d *Deferred) Head() (name, qualName string, kinds []LocalKind) {
	r := d.image.reader(d.tail)
	kinds = viewKinds(r.table())
	r.text()
	return r.text(), r.text(), kinds
}

// Decode returns the code, with a *Deferred for the code nested in it.
func (d *Deferred) Decode() *Code {
	d.image.mu.Lock()
	defer d.image.mu.Unlock()
	r := d.image.reader(d.start)
	return r.code()
}

func viewKinds(table []byte) []LocalKind {
	return unsafe.Slice((*LocalKind)(unsafe.SliceData(table)), len(table))
}

func viewText(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func (m *image) reader(offset int32) marshalReader {
	return marshalReader{data: m.data[offset:], image: m, allowCode: true}
}

func (r *marshalReader) offset() int32 { return int32(len(r.image.data) - len(r.data)) }

// follow moves a reader of an image to what the next object refers to, if it is a reference.
// It returns the data to go on with afterwards, or else nil.
func (r *marshalReader) follow() (rest []byte) {
	if r.image == nil || r.data[0]&^flagRef != tagRef {
		return nil
	}
	r.byte()
	target := r.image.refs[r.int32()]
	rest, r.data = r.data, r.image.data[target:]
	return rest
}

func (r *marshalReader) resume(rest []byte) {
	if rest != nil {
		r.data = rest
	}
}

// imageConstant is constant for a reader of an image.
func (r *marshalReader) imageConstant() Const {
	defer r.resume(r.follow())
	m, start := r.image, r.offset()
	switch tag, shared := r.tag(); {
	case tag == tagCode:
		i, _ := slices.BinarySearchFunc(m.codes, start+1, func(d Deferred, start int32) int { return int(d.start - start) })
		r.data = m.data[m.codes[i].end:]
		return &m.codes[i]
	case shared && (tag == tagTuple || tag == tagSmallTuple || tag == tagFrozenSet):
		return m.sequence(start, r.constantBody(tag))
	default:
		return r.constantBody(tag)
	}
}

// sequence returns the first decoding of what starts at an offset, so that all who refer to it get the same.
func (m *image) sequence(start int32, decoded Const) Const {
	if first, ok := m.sequences[start]; ok {
		return first
	}
	if m.sequences == nil {
		m.sequences = map[int32]Const{}
	}
	m.sequences[start] = decoded
	return decoded
}

// A scanner checks all that decoding would, and builds nothing but the index.
type scanner struct {
	marshalReader
	seen []scanned // parallel to image.refs
	room int       // how much more the references may cost to decode
}

// scanned describes an object.
type scanned struct {
	kind  scannedKind
	count int32 // of the items of a tuple, or the bytes of a table
	end   int32
	cost  int32 // of decoding it: one for each object
}

type scannedKind uint8

const (
	incomplete scannedKind = iota
	scannedOther
	scannedText
	scannedTable
	scannedTuple
	scannedNames // a tuple of nothing but text
)

// maxScannedDepth is far more than compilers nest, and far less than MaxMarshalDepth.
const maxScannedDepth = 200

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scanImage returns nil for data that is damaged or odd, which leaves the verdict to the reader.
func scanImage(data []byte) *Deferred {
	if len(data) == 0 || len(data) > math.MaxInt32/4 || data[0]&^flagRef != tagCode {
		return nil
	}
	s, m := scanners.Get().(*scanner), &image{data: data}
	s.marshalReader, s.seen, s.room = m.reader(0), s.seen[:0], 2*len(data)
	m.refs, m.codes = make([]int32, 0, len(data)/48), make([]Deferred, 0, len(data)/512)
	err := s.scanRoot()
	s.marshalReader = marshalReader{}
	if scanners.Put(s); err != nil {
		return nil
	}
	return &m.codes[0]
}

func (s *scanner) scanRoot() (err error) {
	defer catchMarshalFailure(&err)
	s.scan(0)
	return nil
}

func (s *scanner) require(holds bool) {
	if !holds {
		badData("not an image")
	}
}

func (s *scanner) scan(depth int) scanned {
	start := s.offset()
	tag, shared := s.tag()
	if tag == tagRef {
		index := s.int32()
		s.require(uint(index) < uint(len(s.seen)) && s.seen[index].kind != incomplete)
		s.room -= int(s.seen[index].cost)
		s.require(s.room >= 0)
		return s.seen[index]
	}
	index := len(s.seen)
	if shared {
		s.seen, s.image.refs = append(s.seen, scanned{}), append(s.image.refs, start)
	}
	found := s.scanBody(tag, depth)
	if found.end = s.offset(); shared {
		s.seen[index] = found
	}
	return found
}

func (s *scanner) scanBody(tag byte, depth int) scanned {
	s.require(depth < maxScannedDepth)
	switch tag {
	case tagShortASCII, tagShortASCIIInterned, tagASCII, tagASCIIInterned, tagUnicode, tagInterned:
		text := s.take(s.count(tag, "string"))
		s.require(tag != tagUnicode && tag != tagInterned || wtf8.Valid(viewText(text)))
		return scanned{kind: scannedText, cost: 1 + int32(len(text)/bytesPerUnit)}
	case tagBytes:
		size := int32(len(s.take(s.count(tag, "bytes object"))))
		return scanned{kind: scannedTable, count: size, cost: 1 + size/bytesPerUnit}
	case tagTuple, tagSmallTuple:
		return s.scanItems(s.count(tag, "tuple"), depth)
	case tagFrozenSet:
		return scanned{kind: scannedOther, cost: s.scanItems(s.count(tag, "set"), depth).cost}
	case tagSlice:
		return scanned{kind: scannedOther, cost: s.scanItems(3, depth).cost}
	case tagCode:
		return s.scanCode(depth + 1)
	case tagNone, tagInt32:
		if tag == tagInt32 {
			s.take(4)
		}
		return scanned{kind: scannedOther, cost: 1}
	}
	start := s.offset()
	s.constantBody(tag)
	return scanned{kind: scannedOther, cost: 1 + (s.offset()-start)/8}
}

func (s *scanner) scanItems(count, depth int) scanned {
	tuple := scanned{kind: scannedNames, count: int32(count), cost: 1}
	for range count {
		item := s.scan(depth + 1)
		if tuple.cost += item.cost; item.kind != scannedText {
			tuple.kind = scannedTuple
		}
	}
	return tuple
}

func (s *scanner) scanCode(depth int) scanned {
	m, cost := s.image, int32(1)
	field := func(kind scannedKind) scanned {
		found := s.scan(depth)
		s.require(found.kind == kind || kind == scannedTuple && found.kind == scannedNames)
		cost += found.cost
		return found
	}
	table := func() []byte {
		found := field(scannedTable)
		return m.data[found.end-found.count : found.end]
	}
	index := len(m.codes)
	m.codes = append(m.codes, Deferred{image: m, start: s.offset()})
	var code Code
	s.counts(&code)
	code.Instructions = table()
	field(scannedTuple)
	field(scannedNames)
	locals := field(scannedNames)
	m.codes[index].tail = s.offset()
	code.LocalKinds = viewKinds(table())
	field(scannedText)
	field(scannedText)
	field(scannedText)
	s.int32()
	table()
	table()
	s.require(code.validate(int(locals.count)) == nil)
	m.codes[index].end = s.offset()
	return scanned{kind: scannedOther, cost: cost}
}
