package object

// Placeholders that let the package compile. Their owner replaces them and deletes this file.

// NewGenericAlias is origin[args].
func (t *Thread) NewGenericAlias(origin, args Value) Value { panic("pending") }
