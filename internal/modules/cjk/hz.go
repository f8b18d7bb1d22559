package cjk

// hz is GB 2312 in seven bits, between ~{ and ~} (RFC 1843). The state's first byte is set in between.
type hz struct{}

const highBits = 0x8080

func (hz) initial(bool) State { return State{} }

func (hz) unshift(s *State, out []byte) []byte {
	if s[0] != 0 {
		s[0], out = 0, append(out, "~}"...)
	}
	return out
}

func (h hz) encode(t *table, s *State, out []byte, text []rune, final bool) ([]byte, step) {
	if text[0] == '~' {
		return append(h.unshift(s, out), "~~"...), 1
	} else if text[0] < 0x80 {
		return append(h.unshift(s, out), byte(text[0])), 1
	}
	code, n := t.find(text, final)
	if n <= 0 {
		return out, n
	}
	if s[0] == 0 {
		s[0], out = 1, append(out, "~{"...)
	}
	return (code &^ highBits).appendTo(out), n
}

func (hz) decode(t *table, s *State, data []byte) (character, step) {
	chinese := s[0] != 0
	switch {
	case data[0] >= 0x80:
		return nothing, invalid(1)
	case data[0] != '~' && !chinese:
		return character{rune(data[0])}, 1
	case len(data) < 2:
		return nothing, incomplete
	case data[0] != '~':
		if c, ok := t.characters[sequenceOf(data[:2]...)^highBits]; ok {
			return c, 2
		}
	case data[1] == '~' && !chinese:
		return character{'~'}, 2
	case data[1] == '\n' && !chinese:
		return nothing, 2
	case data[1] == '{' && !chinese:
		s[0] = 1
		return nothing, 2
	case data[1] == '}' && chinese:
		s[0] = 0
		return nothing, 2
	}
	return nothing, invalid(1)
}
