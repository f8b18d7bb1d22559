package codec

import (
	"fmt"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A DecodeError describes bytes that could not be decoded. It is Python's UnicodeDecodeError.
type DecodeError struct {
	Encoding   string
	Input      []byte
	Start, End int // Input[Start:End] is at fault
	Reason     string
}

func (e *DecodeError) Error() string {
	if bad := e.bad(); len(bad) == 1 {
		return fmt.Sprintf("'%s' codec can't decode byte 0x%02x in position %d: %s", e.Encoding, bad[0], e.Start, e.Reason)
	}
	return fmt.Sprintf("'%s' codec can't decode bytes in position %d-%d: %s", e.Encoding, e.Start, e.End-1, e.Reason)
}

// bad returns the bytes at fault, or none if the range makes no sense.
func (e *DecodeError) bad() []byte {
	if e.Start < 0 || e.Start > e.End || e.End > len(e.Input) {
		return nil
	}
	return e.Input[e.Start:e.End]
}

// An EncodeError describes text that could not be encoded. It is Python's UnicodeEncodeError.
type EncodeError struct {
	Encoding   string
	Input      string
	Start, End int    // the range at fault, counted in code points
	Text       string // what that range holds
	Reason     string
}

func (e *EncodeError) Error() string {
	if e.End == e.Start+1 && e.Text != "" {
		r, _ := wtf8.DecodeRune(e.Text)
		return fmt.Sprintf("'%s' codec can't encode character '%s' in position %d: %s", e.Encoding, textops.AppendHexEscape(nil, r), e.Start, e.Reason)
	}
	return fmt.Sprintf("'%s' codec can't encode characters in position %d-%d: %s", e.Encoding, e.Start, e.End-1, e.Reason)
}

// An UnknownEncodingError reports a name that no codec answers to.
type UnknownEncodingError struct {
	Name string
}

func (e *UnknownEncodingError) Error() string { return "unknown encoding: " + e.Name }

func errResumeOutOfBounds(position int) error {
	return fmt.Errorf("position %d from error handler out of bounds", position)
}
