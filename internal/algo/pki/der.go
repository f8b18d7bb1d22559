package pki

import (
	"crypto/x509"
	"errors"
	"math/big"
	"time"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"

	"github.com/subpy/subpy/internal/algo/pace"
)

// ErrMalformed is the error for input that cannot be parsed.
var ErrMalformed = errors.New("malformed certificate, list or key")

// elementSize is roughly the most memory that is kept for one DER element, apart from its bytes.
const elementSize = 48

// A reader takes DER elements in turn. After a fault it yields only empty ones, so a parser checks once, at its end.
type reader struct {
	rest cryptobyte.String
	*progress
}

// progress is shared by a reader and those for its parts.
type progress struct {
	failed   bool
	elements int
	meter    pace.Meter
}

type element struct {
	tag          asn1.Tag
	raw, content []byte
}

func newReader(der []byte) *reader { return &reader{der, &progress{}} }

// primitive and constructed return the tags that ASN.1 writes as [n].
func primitive(n uint8) asn1.Tag   { return asn1.Tag(n).ContextSpecific() }
func constructed(n uint8) asn1.Tag { return primitive(n).Constructed() }

func (r *reader) require(condition bool) { r.failed = r.failed || !condition }
func (r *reader) more() bool             { return !r.failed && !r.rest.Empty() }
func (r *reader) has(tag asn1.Tag) bool  { return !r.failed && r.rest.PeekASN1Tag(tag) }
func (r *reader) end()                   { r.require(r.rest.Empty()) }

func (r *reader) next() (e element) {
	var raw, content cryptobyte.String
	if r.require(r.meter.Spend(elementSize) && r.rest.ReadAnyASN1Element(&raw, &e.tag)); r.failed {
		return element{}
	}
	r.elements++
	e.raw = raw
	raw.ReadAnyASN1(&content, &e.tag)
	e.content = content
	return e
}

func (r *reader) take(tag asn1.Tag) element {
	r.require(r.has(tag))
	return r.next()
}

// optional takes an element if it has the tag. Otherwise the result's raw is nil.
func (r *reader) optional(tag asn1.Tag) element {
	if !r.has(tag) {
		return element{}
	}
	return r.next()
}

func (r *reader) inside(e element) *reader   { return &reader{e.content, r.progress} }
func (r *reader) enter(tag asn1.Tag) *reader { return r.inside(r.take(tag)) }
func (r *reader) sequence() *reader          { return r.enter(asn1.SEQUENCE) }

// all parses the rest as items of one kind.
func all[T any](r *reader, parse func(*reader) T) []T {
	items := []T{}
	for r.more() {
		items = append(items, parse(r))
	}
	return items
}

// oid takes an object identifier, and returns it with dots.
func (r *reader) oid() string { return r.dotted(r.take(asn1.OBJECT_IDENTIFIER)) }

func (r *reader) dotted(e element) string {
	const longest = 256
	var id x509.OID
	if r.require(len(e.content) <= longest && id.UnmarshalBinary(e.content) == nil); r.failed {
		return ""
	}
	return id.String()
}

// flag takes a boolean that is false by default.
func (r *reader) flag(tag asn1.Tag) bool {
	e := r.optional(tag)
	r.require(e.raw == nil || len(e.content) == 1)
	return len(e.content) == 1 && e.content[0] != 0
}

// integer takes an integer, and returns its bytes. Only the shortest form is allowed, so equal numbers have equal bytes.
func (r *reader) integer(tag asn1.Tag) string {
	b := r.take(tag).content
	r.require(len(b) == 1 || len(b) > 1 && (b[0] != 0 || b[1] >= 0x80) && (b[0] != 0xff || b[1] < 0x80))
	return string(b)
}

func signed(bytes string) *big.Int {
	n := new(big.Int).SetBytes([]byte(bytes))
	if bytes != "" && bytes[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n
}

// count takes an integer that must not be negative. A huge one is cut down.
func (r *reader) count(tag asn1.Tag) int {
	const huge = 1 << 30
	n := signed(r.integer(tag))
	if r.require(n.Sign() >= 0); n.BitLen() > 30 {
		return huge
	}
	return int(n.Int64())
}

// bitString returns the bytes of a bit string, and how many bits of the last are unused.
func (r *reader) bitString(tag asn1.Tag) (data []byte, unused byte) {
	b := r.take(tag).content
	if r.require(len(b) > 0 && b[0] < 8); r.failed {
		return nil, 0
	}
	return b[1:], b[0]
}

// bits takes a bit string of named bits. Bit n of the result is the one that ASN.1 numbers n.
func (r *reader) bits(tag asn1.Tag) (set uint16) {
	data, unused := r.bitString(tag)
	for n := range min(16, 8*len(data)-int(unused)) {
		set |= uint16(data[n/8]>>(7-n%8)&1) << n
	}
	return set
}

func (r *reader) hasTime() bool { return r.has(asn1.UTCTime) || r.has(asn1.GeneralizedTime) }

// time returns the zero time for a value that does not have the form that RFC 5280 gives.
func (r *reader) time() time.Time {
	const layout = "20060102150405Z"
	r.require(r.hasTime())
	e := r.next()
	text := string(e.content)
	if e.tag == asn1.UTCTime && text < "50" {
		text = "20" + text
	} else if e.tag == asn1.UTCTime {
		text = "19" + text
	}
	when, err := time.Parse(layout, text)
	if err != nil || len(text) != len(layout) {
		return time.Time{}
	}
	if when.IsZero() { // .NET writes the year 1 for "always"
		return when.Add(time.Nanosecond)
	}
	return when
}

type extension struct {
	id       string
	critical bool
	value    element
}

func (r *reader) extension() extension {
	r = r.sequence()
	defer r.end()
	return extension{r.oid(), r.flag(asn1.BOOLEAN), r.take(asn1.OCTET_STRING)}
}
