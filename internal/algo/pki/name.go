package pki

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"
)

const (
	oidCommonName   = "2.5.4.3"
	oidEmailAddress = "1.2.840.113549.1.9.1"

	numericString   asn1.Tag = 18
	visibleString   asn1.Tag = 26
	universalString asn1.Tag = 28
	bmpString       asn1.Tag = 30
)

// A Name is a distinguished name.
type Name struct {
	Parts [][]Attribute
	// canonical is the DER of the parts, without regard to string types, ASCII case or runs of spaces.
	canonical string
}

// An Attribute is one value in a name.
type Attribute struct {
	OID, Value string
	tag        asn1.Tag
}

// Hash returns the stem that "openssl rehash" gives to the files for this name.
func (n Name) Hash() string {
	sum := sha1.Sum([]byte(n.canonical))
	return fmt.Sprintf("%08x", binary.LittleEndian.Uint32(sum[:]))
}

func (n Name) equal(other Name) bool { return n.canonical == other.canonical }
func (n Name) isEmpty() bool         { return n.canonical == "" }

func (n Name) attributes(oid string) []Attribute {
	return slices.DeleteFunc(slices.Concat(n.Parts...), func(a Attribute) bool { return a.OID != oid })
}

func (r *reader) name() (n Name) {
	var canonical []byte
	for parts := r.sequence(); parts.more(); {
		if part, der := parts.enter(asn1.SET).namePart(); part != nil {
			n.Parts, canonical = append(n.Parts, part), append(canonical, der...)
		}
	}
	n.canonical = string(canonical)
	return n
}

// namePart parses the attributes of a relative distinguished name.
func (r *reader) namePart() (part []Attribute, canonical []byte) {
	var encodings [][]byte
	for r.more() {
		pair := r.sequence()
		id, value := pair.take(asn1.OBJECT_IDENTIFIER), pair.next()
		pair.end()
		text, isText := r.text(value)
		if isText {
			value.raw = encode(asn1.UTF8String, []byte(lower(strings.Join(strings.FieldsFunc(text, isSpace), " "))))
		}
		part = append(part, Attribute{r.dotted(id), text, value.tag})
		encodings = append(encodings, encode(asn1.SEQUENCE, id.raw, value.raw))
	}
	slices.SortFunc(encodings, bytes.Compare)
	return part, encode(asn1.SET, encodings...)
}

// text converts a string to UTF-8, and reports whether its type is one that compares as text.
func (r *reader) text(e element) (string, bool) {
	width := 1
	switch e.tag {
	case asn1.UTF8String:
		r.require(utf8.Valid(e.content))
		return string(e.content), true
	case asn1.PrintableString, asn1.T61String, asn1.IA5String, visibleString:
	case bmpString:
		width = 2
	case universalString:
		width = 4
	default:
		r.require(e.tag == numericString || e.tag == asn1.BIT_STRING || e.tag == asn1.SEQUENCE)
		return string(e.content), false
	}
	var text []byte
	for unit := range slices.Chunk(e.content, width) {
		var c rune
		for _, b := range unit {
			c = c<<8 | rune(b)
		}
		r.require(len(unit) == width && utf8.ValidRune(c))
		text = utf8.AppendRune(text, c)
	}
	return string(text), true
}

func encode(tag asn1.Tag, parts ...[]byte) []byte {
	var b cryptobyte.Builder
	b.AddASN1(tag, func(b *cryptobyte.Builder) { b.AddBytes(slices.Concat(parts...)) })
	return b.BytesOrPanic() // it fails only on 4 GiB
}

func isSpace(c rune) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// lower changes only ASCII letters, so that no other character, such as the Kelvin sign, can pass for one.
func lower(text string) string {
	b := []byte(text)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 'a' - 'A'
		}
	}
	return string(b)
}

// A Kind is a form of GeneralName.
type Kind uint8

// The kinds, in the order of their tags.
const (
	OtherName Kind = iota
	Email
	DNS
	X400Address
	Directory
	EDIParty
	URI
	IPAddress
	RegisteredID
)

// A GeneralName is a name of any kind, as in RFC 5280 section 4.2.1.6.
type GeneralName struct {
	Kind  Kind
	Value string // the bytes of most kinds, and the dotted identifier of a RegisteredID
	Name  *Name  // of a Directory, whose Value is its canonical form
	Form  string // the identifier of an OtherName
}

func directoryName(n Name) GeneralName {
	return GeneralName{Kind: Directory, Value: n.canonical, Name: &n}
}

// key returns a value that is equal for equal names.
func (g GeneralName) key() GeneralName {
	g.Name = nil
	return g
}

func (r *reader) generalName() GeneralName {
	e := r.next()
	g := GeneralName{Kind: Kind(e.tag & 0x1f), Value: string(e.content)}
	switch e.tag {
	case constructed(uint8(OtherName)):
		other := r.inside(e)
		g.Form, g.Value = other.oid(), string(other.enter(constructed(0)).next().content)
	case constructed(uint8(Directory)):
		return directoryName(r.inside(e).name())
	case primitive(uint8(RegisteredID)):
		g.Value = r.dotted(e)
	case primitive(uint8(Email)), primitive(uint8(DNS)), primitive(uint8(URI)), primitive(uint8(IPAddress)),
		constructed(uint8(X400Address)), constructed(uint8(EDIParty)):
	default:
		r.require(false)
	}
	return g
}

// generalNames parses a sequence of names. It returns nil only if there is no element with the tag.
func (r *reader) generalNames(tag asn1.Tag) []GeneralName {
	if !r.has(tag) {
		return nil
	}
	return all(r.enter(tag), (*reader).generalName)
}

// valuesOf returns the values of the names of one kind.
func valuesOf(kind Kind, names []GeneralName) (values []string) {
	for _, name := range names {
		if name.Kind == kind {
			values = append(values, name.Value)
		}
	}
	return values
}
