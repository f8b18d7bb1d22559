package textops

import "math"

// Special values of a Directive's Width and Precision.
const (
	Absent       = -1
	FromArgument = -2 // written as *
)

// A Directive is one conversion in a template for the % operator.
type Directive struct {
	Key       string
	Width     int
	Precision int
	Verb      rune
	HasKey    bool
	LeftAlign bool // -
	Plus      bool // +
	Space     bool // a space
	Alternate bool // #
	Zero      bool // 0
}

// Parse reads the directive at the start of s, which is what follows a percent sign, and returns
// the rest. After an error, d holds the parts that came before the fault.
//
//	directive: ["(" key ")"] {flag} [width] ["." precision] ["h" | "l" | "L"] verb
func (d *Directive) Parse(k Kind, s string) (rest string, err error) {
	*d = Directive{Width: Absent, Precision: Absent}
	if s != "" && s[0] == '(' {
		if s, err = d.parseKey(s); err != nil {
			return "", err
		}
	}
	for s != "" && d.setFlag(s[0]) {
		s = s[1:]
	}
	var ok bool
	if d.Width, s, ok = parseCount(s, Absent, math.MaxInt); !ok {
		return "", Error("width too big")
	}
	if s != "" && s[0] == '.' {
		if d.Precision, s, ok = parseCount(s[1:], 0, math.MaxInt32); !ok {
			if k == Bytes {
				return "", Error("prec too big")
			}
			return "", Error("precision too big")
		}
	}
	if s != "" && (s[0] == 'h' || s[0] == 'l' || s[0] == 'L') {
		s = s[1:]
	}
	if s == "" {
		return "", Error("incomplete format")
	}
	verb, size := k.first(s)
	d.Verb = verb
	return s[size:], nil
}

// ErrIncompleteKey is the fault of a directive whose key has no end.
const ErrIncompleteKey = Error("incomplete format key")

func (d *Directive) parseKey(s string) (rest string, err error) {
	d.HasKey = true
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				d.Key = s[1:i]
				return s[i+1:], nil
			}
		}
	}
	return "", ErrIncompleteKey
}

func (d *Directive) setFlag(c byte) bool {
	switch c {
	case '-':
		d.LeftAlign = true
	case '+':
		d.Plus = true
	case ' ':
		d.Space = true
	case '#':
		d.Alternate = true
	case '0':
		d.Zero = true
	default:
		return false
	}
	return true
}

// parseCount reads a star, or a number up to limit. With neither, it returns missing.
func parseCount(s string, missing, limit int) (n int, rest string, ok bool) {
	if s != "" && s[0] == '*' {
		return FromArgument, s[1:], true
	}
	i := 0
	for ; i < len(s) && s[i]-'0' < 10; i++ {
		digit := int(s[i] - '0')
		if n > (limit-digit)/10 {
			return missing, "", false
		}
		n = n*10 + digit
	}
	if i == 0 {
		n = missing
	}
	return n, s[i:], true
}
