package object

// Cell holds a variable that several scopes share.
//
//py:type cell
//py:doc A variable that nested scopes share.
type Cell struct {
	Header
	Contents Value // null while the variable is unbound
}

// NewCell returns a cell that holds contents, which may be null.
func (t *Thread) NewCell(contents Value) *Cell { return &Cell{t.Header(CellType), contents} }

//py:new cell(contents=?, /)
func cellNew(t *Thread, _ *Type, contents Value) *Cell { return t.NewCell(contents) }

//py:getter cell_contents
func (c *Cell) contents(t *Thread) (Value, error) {
	if c.Contents.IsNull() {
		return Null, t.ValueErrorf("Cell is empty")
	}
	return c.Contents, nil
}

//py:setter cell_contents
func (c *Cell) setContents(v Value) { c.Contents = v }

//py:slot Repr
func (c *Cell) repr(t *Thread) (string, error) {
	if c.Contents.IsNull() {
		return t.Sprintf("<cell at %#x: empty>", t.Address(c.Value()))
	}
	return t.Sprintf("<cell at %#x: %s object at %#x>", t.Address(c.Value()), c.Contents.TypeName(), t.Address(c.Contents))
}

// compare orders cells by their contents, with empty ones first.
//
//py:slot Compare
func (c *Cell) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	d, ok := AsCell(other)
	switch {
	case !ok:
		return NotImplemented, nil
	case c.Contents.IsNull() && d.Contents.IsNull():
		return Bool(op.Holds(0)), nil
	case c.Contents.IsNull():
		return Bool(op.Holds(-1)), nil
	case d.Contents.IsNull():
		return Bool(op.Holds(1)), nil
	}
	return t.RichCompare(op, c.Contents, d.Contents)
}
