// Package wasmtest assembles small WebAssembly files, so that tests need no compiler.
package wasmtest

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
)

// A Function is imported if From is set, and otherwise exported if it has a name. The imports must come first.
type Function struct {
	From, Name string
	// Type has a letter for each parameter, a colon, and one for each result: i and I for i32 and i64, f and F for f32 and f64, v for a vector.
	Type   string
	Locals string // likewise
	Code   string // in hexadecimal, with any spaces, and without the last end
}

// A Module is a file. Function n has type n.
type Module struct {
	Functions []Function
	// Sections has the items of others, in hexadecimal, by identifier. Exports are added to those of the functions.
	Sections map[byte][]string
}

// The identifiers of sections.
const (
	Types, Imports, Declarations, Tables, Memories, Globals, Exports, Start, Elements, Code, Data = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
)

// Hex decodes hexadecimal with spaces, and panics if it is not that.
func Hex(text string) []byte {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		panic(err)
	}
	return data
}

// Name returns a name in hexadecimal, after its length.
func Name(name string) string { return hex.EncodeToString(sized([]byte(name))) }

func number(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func sized(data []byte) []byte { return append(number(len(data)), data...) }

var types = strings.NewReplacer("i", "\x7f", "I", "\x7e", "f", "\x7d", "F", "\x7c", "v", "\x7b")

// Bytes returns the binary.
func (m Module) Bytes() []byte {
	items := map[byte][][]byte{}
	add := func(id byte, parts ...[]byte) { items[id] = append(items[id], slices.Concat(parts...)) }
	for i, f := range m.Functions {
		params, results, _ := strings.Cut(types.Replace(f.Type), ":")
		add(Types, []byte{0x60}, sized([]byte(params)), sized([]byte(results)))
		if f.From != "" {
			add(Imports, sized([]byte(f.From)), sized([]byte(f.Name)), []byte{0}, number(i))
			continue
		}
		locals := number(len(f.Locals))
		for _, typ := range []byte(types.Replace(f.Locals)) {
			locals = append(locals, 1, typ)
		}
		add(Declarations, number(i))
		if add(Code, sized(slices.Concat(locals, Hex(f.Code+" 0b")))); f.Name != "" {
			add(Exports, sized([]byte(f.Name)), []byte{0}, number(i))
		}
	}
	file := []byte("\x00asm\x01\x00\x00\x00")
	for id := byte(Types); id <= Data; id++ {
		for _, item := range m.Sections[id] {
			add(id, Hex(item))
		}
		contents := slices.Concat(items[id]...)
		if id != Start {
			contents = append(number(len(items[id])), contents...)
		}
		if len(items[id]) > 0 {
			file = append(append(file, id), sized(contents)...)
		}
	}
	return file
}
