package bytecode

import "errors"

// Handler is an entry of the exception table. Offsets are in bytes.
type Handler struct {
	Start, End int // the protected instructions; End is exclusive
	Target     int
	Depth      int  // the stack is cut to this many slots
	PushLasti  bool // the offset of the raising instruction is pushed below the exception
}

// An entry is four numbers, each in groups of six bits with the most significant first.
const (
	handlerMoreBit  = 0x40
	handlerStartBit = 0x80
)

// Handlers parses the exception table. It does not check the entries against the instructions.
func (c *Code) Handlers() ([]Handler, error) {
	var handlers []Handler
	for table := c.ExceptionTable; len(table) > 0; {
		var fields [4]int
		for i := range fields {
			for more := true; more; table = table[1:] {
				if len(table) == 0 || fields[i] >= 1<<24 {
					return nil, errors.New("malformed exception table")
				}
				fields[i] = fields[i]<<6 | int(table[0]&0x3F)
				more = table[0]&handlerMoreBit != 0
			}
		}
		handlers = append(handlers, Handler{
			Start:     2 * fields[0],
			End:       2 * (fields[0] + fields[1]),
			Target:    2 * fields[2],
			Depth:     fields[3] >> 1,
			PushLasti: fields[3]&1 != 0,
		})
	}
	return handlers, nil
}

// AppendHandler adds an entry to an exception table.
func AppendHandler(table []byte, h Handler) []byte {
	depth := h.Depth << 1
	if h.PushLasti {
		depth |= 1
	}
	first := len(table)
	for _, n := range [...]int{h.Start / 2, (h.End - h.Start) / 2, h.Target / 2, depth} {
		for shift := 24; shift > 0; shift -= 6 {
			if n >= 1<<shift {
				table = append(table, byte(n>>shift)&0x3F|handlerMoreBit)
			}
		}
		table = append(table, byte(n)&0x3F)
	}
	table[first] |= handlerStartBit
	return table
}
