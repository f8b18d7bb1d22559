package object

// Placeholders that let the package compile. Their owner replaces them and deletes this file.

// NewSequenceIterator iterates over v by indexing it from 0.
func (t *Thread) NewSequenceIterator(v Value) Value { panic("pending") }
