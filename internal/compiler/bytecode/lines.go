package bytecode

import "iter"

// Position is the source range of an instruction. Columns count bytes from 0. What is unknown is -1.
type Position struct{ Line, EndLine, Col, EndCol int32 }

// PositionRange gives the position of the bytecode from Start up to End, in bytes.
type PositionRange struct {
	Start, End int
	Position
}

// LineRange gives the line, or -1, of the bytecode from Start up to End, in bytes.
type LineRange struct{ Start, End, Line int }

// An entry of the line table starts with a byte 1FFFFLLL: its form, and its length in code units
// less one. Forms below formOneLine keep the line and hold the high bits of the column.
const (
	formOneLine   = 10 // to 12: the line advances by 0 to 2, and two bytes hold the columns
	formNoColumns = 13
	formLong      = 14
	formNone      = 15

	maxEntryUnits = 8
)

// Positions yields the entries of the line table. A damaged table gives meaningless positions.
func (c *Code) Positions() iter.Seq[PositionRange] {
	return func(yield func(PositionRange) bool) {
		r := lineReader{table: c.LineTable, line: int32(c.FirstLine)}
		for start := 0; len(r.table) > 0; {
			head := r.byte()
			end := start + 2*int(head&7+1)
			if !yield(PositionRange{start, end, r.position(head >> 3 & 15)}) {
				return
			}
			start = end
		}
	}
}

// Lines yields the longest runs of bytecode that share a line, as co_lines does.
func (c *Code) Lines() iter.Seq[LineRange] {
	return func(yield func(LineRange) bool) {
		var run LineRange
		for p := range c.Positions() {
			if int(p.Line) != run.Line {
				if run.End > run.Start && !yield(run) {
					return
				}
				run = LineRange{Start: p.Start, Line: int(p.Line)}
			}
			run.End = p.End
		}
		if run.End > run.Start {
			yield(run)
		}
	}
}

// PositionAt returns the position of the instruction at a byte offset.
// A negative offset, which a frame has before it starts, gives the first line.
func (c *Code) PositionAt(offset int) Position {
	if offset < 0 {
		return Position{Line: int32(c.FirstLine), EndLine: int32(c.FirstLine)}
	}
	for p := range c.Positions() {
		if offset < p.End {
			return p.Position
		}
	}
	return Position{-1, -1, -1, -1}
}

// LineAt returns the line of the instruction at a byte offset, or -1 if it has none.
func (c *Code) LineAt(offset int) int { return int(c.PositionAt(offset).Line) }

type lineReader struct {
	table []byte
	line  int32
}

func (r *lineReader) position(form int32) Position {
	switch {
	case form == formNone:
		return Position{-1, -1, -1, -1}
	case form == formLong:
		r.line += r.signed()
		return Position{r.line, r.line + r.unsigned(), r.unsigned() - 1, r.unsigned() - 1}
	case form == formNoColumns:
		r.line += r.signed()
		return Position{r.line, r.line, -1, -1}
	case form >= formOneLine:
		r.line += form - formOneLine
		return Position{r.line, r.line, r.byte(), r.byte()}
	}
	low := r.byte()
	col := form<<3 | low>>4
	return Position{r.line, r.line, col, col + low&15}
}

func (r *lineReader) byte() int32 {
	if len(r.table) == 0 {
		return 0
	}
	b := r.table[0]
	r.table = r.table[1:]
	return int32(b)
}

// unsigned reads groups of six bits, the least significant first.
func (r *lineReader) unsigned() int32 {
	var n int32
	for shift := 0; ; shift += 6 {
		b := r.byte()
		n |= b & 0x3F << shift
		if b&0x40 == 0 {
			return n
		}
	}
}

func (r *lineReader) signed() int32 {
	n := uint32(r.unsigned())
	if n&1 != 0 {
		return -int32(n >> 1)
	}
	return int32(n >> 1)
}

// LineWriter builds a line table. Set Line to the code's first line before the first Add.
type LineWriter struct {
	Table []byte
	Line  int32
}

// Add records the position of the next run of two-byte code units.
func (w *LineWriter) Add(p Position, units int) {
	for ; units > 0; units -= maxEntryUnits {
		w.entry(p, min(units, maxEntryUnits))
	}
}

func (w *LineWriter) entry(p Position, units int) {
	head := func(form int32) byte { return 0x80 | byte(form)<<3 | byte(units-1) }
	if p.Line == -1 {
		w.Table = append(w.Table, head(formNone))
		return
	}
	delta, width := p.Line-w.Line, p.EndCol-p.Col
	w.Line = p.Line
	hasColumns := p.Col >= 0 && p.EndCol >= 0
	oneLine := hasColumns && p.EndLine == p.Line
	switch {
	case !hasColumns && (p.EndLine == p.Line || p.EndLine < 0):
		w.Table = append(w.Table, head(formNoColumns))
		w.signed(delta)
	case oneLine && delta == 0 && p.Col < 8*formOneLine && width >= 0 && width < 16:
		w.Table = append(w.Table, head(p.Col>>3), byte(p.Col&7<<4|width))
	case oneLine && delta >= 0 && delta < 3 && p.Col < 128 && p.EndCol < 128:
		w.Table = append(w.Table, head(formOneLine+delta), byte(p.Col), byte(p.EndCol))
	default:
		w.Table = append(w.Table, head(formLong))
		w.signed(delta)
		w.unsigned(uint32(p.EndLine - p.Line))
		w.unsigned(uint32(p.Col + 1))
		w.unsigned(uint32(p.EndCol + 1))
	}
}

func (w *LineWriter) unsigned(n uint32) {
	for ; n >= 0x40; n >>= 6 {
		w.Table = append(w.Table, 0x40|byte(n&0x3F))
	}
	w.Table = append(w.Table, byte(n))
}

func (w *LineWriter) signed(n int32) {
	if n < 0 {
		w.unsigned(uint32(-n)<<1 | 1)
	} else {
		w.unsigned(uint32(n) << 1)
	}
}
