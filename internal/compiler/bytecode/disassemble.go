package bytecode

import (
	"fmt"
	"strings"
)

// Disassemble lists code's instructions one to a line, each with its offset, position and handler.
// It is for people who work on the compiler or the VM; Python programs have module dis.
func Disassemble(code *Code) (string, error) {
	list, err := Decode(code)
	if err != nil {
		return "", err
	}
	handlers, err := code.Handlers()
	if err != nil {
		return "", err
	}
	positions := map[int]Position{}
	for p := range code.Positions() {
		for at := p.Start; at < p.End; at += 2 {
			positions[at] = p.Position
		}
	}
	var out strings.Builder
	for _, in := range list {
		p := positions[in.Offset]
		fmt.Fprintf(&out, "%5d  %-16s %v", in.Start, fmt.Sprintf("%d:%d-%d:%d", p.Line, p.Col, p.EndLine, p.EndCol), in)
		for len(handlers) > 0 && handlers[0].End <= in.Offset {
			handlers = handlers[1:]
		}
		if len(handlers) > 0 && handlers[0].Start <= in.Offset {
			fmt.Fprintf(&out, "  [handler %d, depth %d]", handlers[0].Target, handlers[0].Depth)
		}
		out.WriteByte('\n')
	}
	return out.String(), nil
}

// String returns the opcode with its argument or target.
func (in Instruction) String() string {
	switch {
	case in.Op.HasJump():
		return fmt.Sprintf("%v @%d", in.Op, in.Target)
	case in.Op.HasArg():
		return fmt.Sprintf("%v %d", in.Op, in.Arg)
	}
	return in.Op.String()
}
