package object

// Placeholder that lets the package compile. Its owner deletes this file.

func (t *Thread) AddNote(err error, text string) { panic("pending") }
