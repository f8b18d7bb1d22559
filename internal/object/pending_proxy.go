package object

// Placeholder that lets the package compile. Its owner deletes this file.

func (t *Thread) NewMappingProxy(mapping Value) Value { panic("pending") }
