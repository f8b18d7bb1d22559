package pkitest

import (
	"crypto/x509"
	"encoding/asn1"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/cryptobyte"
	tags "golang.org/x/crypto/cryptobyte/asn1"
)

// der is an encoded value. The tests write their own, since crypto/x509 refuses to make most of what they need.
type der = []byte

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tagged(tag tags.Tag, parts ...der) der {
	var b cryptobyte.Builder
	b.AddASN1(tag, func(b *cryptobyte.Builder) { b.AddBytes(slices.Concat(parts...)) })
	return b.BytesOrPanic()
}

func sequence(parts ...der) der { return tagged(tags.SEQUENCE, parts...) }
func wrap(n uint8, parts ...der) der {
	return tagged(tags.Tag(n).ContextSpecific().Constructed(), parts...)
}
func field(n uint8, text string) der { return tagged(tags.Tag(n).ContextSpecific(), der(text)) }
func integer(n int64) der            { return must(asn1.Marshal(n)) }
func powerOfTwo(n uint) der          { return must(asn1.Marshal(new(big.Int).Lsh(big.NewInt(1), n))) }
func octets(data []byte) der         { return tagged(tags.OCTET_STRING, data) }
func bitString(data []byte) der      { return tagged(tags.BIT_STRING, der{0}, data) }

func oid(dotted string) der {
	return tagged(tags.OBJECT_IDENTIFIER, must(must(x509.ParseOID(dotted)).MarshalBinary()))
}

func oids(dotted ...string) (encoded []der) {
	for _, id := range dotted {
		encoded = append(encoded, oid(id))
	}
	return encoded
}

var (
	yes  = der{1, 1, 0xff}
	null = der{5, 0}
)

// bits encodes named bits, of which there may be eight.
func bits(numbers ...int) der {
	var set byte
	for _, n := range numbers {
		set |= 0x80 >> n
	}
	return bitString([]byte{set})
}

var start = time.Now().Truncate(time.Second)

// days encodes a time, counted from now.
func days(n int) der { return must(asn1.Marshal(start.UTC().AddDate(0, 0, n))) }

// name encodes a distinguished name such as "O=Acme/CN=a+CN=b".
func name(text string) der { return nameOf(tags.UTF8String, text) }

const bmpString tags.Tag = 30

func nameOf(tag tags.Tag, text string) der {
	var parts []der
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '/' }) {
		var attributes []der
		for attribute := range strings.SplitSeq(part, "+") {
			kind, value, _ := strings.Cut(attribute, "=")
			encoded := tagged(tag, der(value))
			if kind == "E" && tag == tags.UTF8String {
				encoded = tagged(tags.IA5String, der(value))
			} else if tag == bmpString {
				encoded = tagged(tag, der("\x00"+strings.Join(strings.Split(value, ""), "\x00")))
			}
			id := map[string]string{"CN": "2.5.4.3", "O": "2.5.4.10", "OU": "2.5.4.11", "E": "1.2.840.113549.1.9.1"}[kind]
			attributes = append(attributes, sequence(oid(id), encoded))
		}
		parts = append(parts, tagged(tags.SET, attributes...))
	}
	return sequence(parts...)
}

// generalName encodes a name such as "dns:host.test", "ip:10.0.0.1" or, for a constraint, "ip:10.0.0.0/8".
func generalName(text string) der {
	switch kind, value, _ := strings.Cut(text, ":"); kind {
	case "utf8mail":
		return wrap(0, oid("1.3.6.1.5.5.7.8.9"), wrap(0, tagged(tags.UTF8String, der(value))))
	case "other":
		return wrap(0, oid(value), wrap(0, tagged(tags.UTF8String, der("x"))))
	case "dir":
		return wrap(4, name(value))
	case "id":
		return field(8, string(oid(value)[2:]))
	case "ip":
		network, err := netip.ParsePrefix(value)
		if err != nil {
			return field(7, string(netip.MustParseAddr(value).AsSlice()))
		}
		mask := make([]byte, network.Addr().BitLen()/8)
		for i := range network.Bits() {
			mask[i/8] |= 0x80 >> (i % 8)
		}
		return field(7, string(network.Addr().AsSlice())+string(mask))
	default:
		return field(map[string]uint8{"mail": 1, "dns": 2, "uri": 6}[kind], value)
	}
}

func generalNames(texts ...string) (encoded []der) {
	for _, text := range texts {
		encoded = append(encoded, generalName(text))
	}
	return encoded
}
