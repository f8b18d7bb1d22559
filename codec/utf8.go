package codec

import (
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

const reasonSurrogate = "surrogates not allowed"

// completeUTF8 returns the length of data without an unfinished sequence at its end.
func completeUTF8(data []byte, final bool) int {
	for i := len(data) - 1; !final && i >= max(0, len(data)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) {
				return i
			}
			break
		}
	}
	return len(data)
}

func (s *decodeState) utf8() error {
	for s.copyASCII() {
		rest := s.in[s.pos:]
		if _, size := utf8.DecodeRune(rest); size > 1 {
			s.out, s.pos = append(s.out, rest[:size]...), s.pos+size
			continue
		}
		// Two thirds of a surrogate may yet be completed for SurrogatePass.
		partSurrogate := len(rest) == 2 && rest[0] == 0xED && rest[1]&0xE0 == 0xA0
		if !s.final && (partSurrogate || !utf8.FullRune(rest)) {
			break
		}
		size, reason := diagnoseUTF8(rest)
		if err := s.fail(s.pos+size, reason); err != nil {
			return err
		}
	}
	return nil
}

// diagnoseUTF8 measures the longest start of a valid sequence in data, which begins with none.
func diagnoseUTF8(data []byte) (size int, reason string) {
	if utf8.FullRune(data[:1]) {
		return 1, "invalid start byte"
	}
	for size = 1; size < len(data); size++ {
		if utf8.FullRune(data[:size+1]) {
			return size, "invalid continuation byte"
		}
	}
	return size, "unexpected end of data"
}

func encodeUTF8(text string, h Handler) ([]byte, error) {
	s := newEncodeState(UTF8.String(), reasonSurrogate, text, h)
	for s.more() {
		if r, size := wtf8.DecodeRune(text[s.pos:]); !wtf8.IsSurrogate(r) {
			s.out, s.pos = utf8.AppendRune(s.out, r), s.pos+size
		} else if err := s.failRun(utf8.RuneSelf, wtf8.IsSurrogate); err != nil {
			return nil, err
		}
	}
	return s.result()
}
