package object

// Placeholder that lets package vm compile. Its owner deletes this file, and adjusts ForIter in vm/run.go.

//py:type range_iterator
type RangeIterator struct {
	Header
	Next, Step, Remaining int64
}
