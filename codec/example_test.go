package codec_test

import (
	"fmt"

	"github.com/subpy/subpy/codec"
)

func ExampleEncoding_Encode() {
	data, _ := codec.ASCII.Encode("5 €", codec.NameReplace)
	fmt.Printf("%s\n", data)

	_, err := codec.Latin1.Encode("5 €", codec.Strict)
	fmt.Println(err)
	// Output:
	// 5 \N{EURO SIGN}
	// 'latin-1' codec can't encode character '\u20ac' in position 2: ordinal not in range(256)
}

func ExampleDecoder() {
	d := codec.Decoder{Encoding: codec.UTF16}
	var pending []byte
	for _, chunk := range []string{"\xfe\xff\x00h\x00", "i"} {
		pending = append(pending, chunk...)
		text, consumed, _ := d.Decode(pending, false)
		pending = pending[consumed:]
		fmt.Println(d.Encoding, text)
	}
	// Output:
	// utf-16-be h
	// utf-16-be i
}

func ExampleDecodeCharmap() {
	greek := func(dst []byte, b byte) ([]byte, bool, error) {
		return append(dst, string('α'+rune(b))...), b < 25, nil
	}
	fmt.Println(codec.DecodeCharmap([]byte{0, 1, 2, 200}, greek, codec.BackslashReplace))
	// Output: αβγ\xc8 <nil>
}

func ExampleRegistry() {
	var r codec.Registry[string]
	r.Register("built-in")
	fmt.Println(r.Lookup("ISO 8859-1", func(search, name string) (string, bool, error) {
		enc, found := codec.Builtin(name)
		return search + " " + enc.String(), found, nil
	}))
	// Output: built-in latin-1 <nil>
}
