package object

// Buffer is the memory that an object exports.
type Buffer struct {
	Data     []byte
	ReadOnly bool
}

// ToBytes borrows the memory of a bytes-like object for reading.
func (t *Thread) ToBytes(v Value) ([]byte, error) {
	if b, ok := AsBytes(v); ok {
		return ViewBytes(b.data), nil
	}
	export := v.head.typ.Slots.Buffer
	if export == nil {
		return nil, t.TypeErrorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	buffer, err := export(t, v, false)
	return buffer.Data, err
}
