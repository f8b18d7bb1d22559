package object

// Placeholders that let the package compile. Their owner replaces them and deletes this file.

// OSError raises the subclass of OSError that suits a Go error, with up to two file names.
func (t *Thread) OSError(err error, filenames ...Value) error { panic("pending") }

// NewGenericAlias is origin[args].
func (t *Thread) NewGenericAlias(origin, args Value) Value { panic("pending") }
