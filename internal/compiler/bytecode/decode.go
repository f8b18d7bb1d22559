package bytecode

import (
	"fmt"
	"math"
)

// Instruction is a decoded instruction, with its ExtendedArg prefixes folded in.
// Offsets are in bytes.
type Instruction struct {
	Op     Op
	Arg    int
	Start  int // of the first prefix, where jumps and handlers land
	Offset int // of the opcode itself, which is what f_lasti reports
	Target int // where the argument points if Op.HasJump, and otherwise -1
}

// End returns the offset just past the instruction and its caches.
func (in Instruction) End() int { return in.Offset + 2 + 2*in.Op.Caches() }

// Decode splits code into instructions. It checks that the opcodes exist and that targets lie
// within the code, but neither that they are instruction boundaries nor what arguments index.
func Decode(code *Code) ([]Instruction, error) { return AppendDecoded(nil, code) }

// AppendDecoded is Decode, into the end of list.
func AppendDecoded(list []Instruction, code *Code) ([]Instruction, error) {
	raw := code.Instructions
	if len(raw)%2 != 0 {
		return nil, fmt.Errorf("bytecode has odd length %d", len(raw))
	}
	if cap(list) == 0 {
		list = make([]Instruction, 0, len(raw)/4) // about half of the code is caches
	}
	for at := 0; at < len(raw); {
		if op := Op(raw[at]); isSimple[raw[at]] && at+2+2*op.Caches() <= len(raw) {
			list = append(list, Instruction{Op: op, Arg: int(raw[at+1]), Start: at, Offset: at, Target: -1})
			at += 2 + 2*op.Caches()
			continue
		}
		in, err := decodeAt(raw, at)
		if err != nil {
			return nil, err
		}
		list = append(list, in)
		at = in.End()
	}
	return list, nil
}

// isSimple tells the opcodes that are neither a prefix nor a jump.
var isSimple = func() (table [256]bool) {
	for op := range Op(len(table)) {
		table[op] = op.appearsInCode() && op != ExtendedArg && !op.HasJump()
	}
	return table
}()

func (op Op) appearsInCode() bool { return op.Valid() && op != Cache && op != Reserved }

func decodeAt(raw []byte, start int) (Instruction, error) {
	in := Instruction{Op: Op(raw[start]), Arg: int(raw[start+1]), Start: start, Offset: start, Target: -1}
	for in.Op == ExtendedArg {
		in.Offset += 2
		if in.Offset == len(raw) || in.Arg > math.MaxInt32>>8 {
			return in, fmt.Errorf("bad EXTENDED_ARG at offset %d", start)
		}
		in.Op, in.Arg = Op(raw[in.Offset]), in.Arg<<8|int(raw[in.Offset+1])
	}
	switch {
	case !in.Op.appearsInCode():
		return in, fmt.Errorf("unknown opcode %d at offset %d", in.Op, in.Offset)
	case in.End() > len(raw):
		return in, fmt.Errorf("%v at offset %d is cut short", in.Op, in.Offset)
	case !in.Op.HasJump():
		return in, nil
	case in.Op.JumpsBackward():
		in.Target = in.End() - 2*in.Arg
	default:
		in.Target = in.End() + 2*in.Arg
	}
	if in.Target < 0 || in.Target >= len(raw) {
		return in, fmt.Errorf("%v at offset %d jumps out of the code", in.Op, in.Offset)
	}
	return in, nil
}
