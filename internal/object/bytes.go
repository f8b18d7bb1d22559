package object

// Bytes is a bytes object.
//
//py:type bytes subclassable matchself
type Bytes struct {
	Header
	data string
	hash uint32 // 0 until first asked for; always set if the object is shared
}

// Data returns the contents.
func (b *Bytes) Data() string { return b.data }

// EmptyBytes is the only empty exact bytes object.
var EmptyBytes = &Bytes{Header: SharedHeader(BytesType), hash: hashString("")}

// NewBytes returns a bytes object.
func (t *Thread) NewBytes(data string) *Bytes {
	if data == "" {
		return EmptyBytes
	}
	t.Charge(len(data))
	return &Bytes{Header: t.Header(BytesType), data: data}
}

// AdoptBytes is NewBytes for a slice that nothing will write again.
func (t *Thread) AdoptBytes(data []byte) *Bytes { return t.NewBytes(ViewString(data)) }

// SharedBytes returns a bytes object that every interpreter may see.
func SharedBytes(data string) *Bytes {
	if data == "" {
		return EmptyBytes
	}
	return &Bytes{Header: SharedHeader(BytesType), data: data, hash: hashString(data)}
}
