package codec

import (
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// decodeState is one decoding in progress. A handler can move pos anywhere and replace in,
// so a codec reads both afresh after each call of fail.
type decodeState struct {
	encoding string
	handler  Handler
	final    bool
	in       []byte
	pos      int
	out      []byte
	fault    *DecodeError
	meter    pace.Meter
}

func newDecodeState(encoding string, data []byte, h Handler) decodeState {
	h, poller := unwrap(h)
	return decodeState{encoding: encoding, handler: h, in: data, out: make([]byte, 0, len(data)), meter: pace.Meter{Poller: poller}}
}

// more reports whether there is input left, and no poll has failed.
func (s *decodeState) more() bool {
	return s.pos < len(s.in) && (s.meter.Poller == nil || s.meter.Spend(1))
}

func (s *decodeState) emit(r rune) { s.out = wtf8.AppendRune(s.out, r) }

// fail hands in[pos:end] to the handler and goes on where it says.
func (s *decodeState) fail(end int, reason string) error {
	if !s.meter.Spend(end - s.pos) {
		return s.meter.Err
	}
	if s.fault == nil {
		s.fault = new(DecodeError)
	}
	*s.fault = DecodeError{Encoding: s.encoding, Input: s.in, Start: s.pos, End: end, Reason: reason}
	text, resume, err := s.handler.HandleDecode(s.fault)
	if err != nil {
		return err
	}
	if s.in = s.fault.Input; resume < 0 || resume > len(s.in) {
		return errResumeOutOfBounds(resume)
	}
	s.out, s.pos = append(s.out, text...), resume
	return nil
}

// encodeState is one encoding in progress.
type encodeState struct {
	encoding string
	reason   string
	handler  Handler
	in       string
	pos      int // in bytes
	out      []byte
	fault    *EncodeError
	meter    pace.Meter

	// Errors count code points. Counting on from the last error keeps many errors linear.
	markPos, markIndex int
}

func newEncodeState(encoding, reason, text string, h Handler) encodeState {
	h, poller := unwrap(h)
	return encodeState{encoding: encoding, reason: reason, handler: h, in: text, out: make([]byte, 0, len(text)), meter: pace.Meter{Poller: poller}}
}

// more reports whether there is input left, and no poll has failed.
func (s *encodeState) more() bool {
	return s.pos < len(s.in) && (s.meter.Poller == nil || s.meter.Spend(1))
}

// result returns the output, unless a poll has failed.
func (s *encodeState) result() ([]byte, error) {
	if s.meter.Err != nil {
		return nil, s.meter.Err
	}
	return s.out, nil
}

// fail hands in[pos:end] to the handler and moves to where it says. The caller writes the
// replacement, or returns s.fault if the encoding cannot hold it.
func (s *encodeState) fail(end int) (Replacement, error) {
	if !s.meter.Spend(end - s.pos) {
		return Replacement{}, s.meter.Err
	}
	text := s.in[s.pos:end]
	start := s.markIndex + wtf8.RuneCount(s.in[s.markPos:s.pos])
	index := start + wtf8.RuneCount(text)
	if s.fault == nil {
		s.fault = new(EncodeError)
	}
	*s.fault = EncodeError{Encoding: s.encoding, Input: s.in, Start: start, End: index, Text: text, Reason: s.reason}
	r, resume, err := handleEncode(s.handler, s.fault, &s.meter)
	if err != nil {
		return r, err
	}
	for ; index < resume && end < len(s.in); index++ {
		_, size := wtf8.DecodeRune(s.in[end:])
		end += size
	}
	for ; index > resume && end > 0; index-- {
		_, size := wtf8.DecodeLastRune(s.in[:end])
		end -= size
	}
	if index != resume {
		return r, errResumeOutOfBounds(resume)
	}
	s.pos, s.markPos, s.markIndex = end, end, index
	return r, nil
}

// failRun deals with the run of unencodable code points at pos, for an encoding that writes
// code points below limit as single bytes.
func (s *encodeState) failRun(limit rune, unencodable func(rune) bool) error {
	r, size := wtf8.DecodeRune(s.in[s.pos:])
	if s.handler == SurrogateEscape && isEscapedByte(r) {
		// As in CPython, an error then starts at the first code point that is no escaped byte.
		s.out, s.pos = append(s.out, byte(r)), s.pos+size
		return nil
	}
	end := s.pos + size
	for ; end < len(s.in) && s.meter.Spend(1); end += size {
		if r, size = wtf8.DecodeRune(s.in[end:]); !unencodable(r) {
			break
		}
	}
	rep, err := s.fail(end)
	if err != nil {
		return err
	}
	if rep.Encoded {
		s.out = append(s.out, rep.Data...)
		return nil
	}
	for _, r := range wtf8.Runes(rep.Data) {
		if r >= limit {
			return s.fault
		}
		if !s.meter.Spend(1) {
			break
		}
		s.out = append(s.out, byte(r))
	}
	return nil
}

// copyASCII copies input up to the next byte that is not ASCII, and reports whether there is one.
func (s *decodeState) copyASCII() bool {
	for s.more() {
		end, stop := s.pos, min(s.pos+pace.Stride, len(s.in))
		for end < stop && s.in[end] < utf8.RuneSelf {
			end++
		}
		s.meter.Spend(end - s.pos)
		if s.out, s.pos = append(s.out, s.in[s.pos:end]...), end; end < stop {
			return true
		}
	}
	return false
}
