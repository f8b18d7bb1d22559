package object

import "github.com/subpy/subpy/internal/algo/textops"

func (s *Str) convertCase(t *Thread, conv textops.Conversion) (*Str, error) {
	if s.IsASCII() {
		return t.buildStrPolling(len(s.text), len(s.text), func(b []byte) ([]byte, error) {
			return textops.ASCII.AppendConverted(b, s.text, conv, t)
		})
	}
	b, err := t.GrowBuffer(make([]byte, 0, maxInlineStr), len(s.text))
	if err != nil {
		return nil, err
	}
	if b, err = textops.Unicode.AppendConverted(b, s.text, conv, t); err != nil {
		return nil, err
	}
	if len(b) > MaxSize {
		return nil, t.NoMemory()
	}
	return t.BuiltStr(b), nil
}

//py:method lower()
//py:doc Return the text in lowercase.
func (s *Str) lower(t *Thread) (*Str, error) { return s.convertCase(t, textops.Lower) }

//py:method upper()
//py:doc Return the text in uppercase.
func (s *Str) upper(t *Thread) (*Str, error) { return s.convertCase(t, textops.Upper) }

//py:method casefold()
//py:doc Return the text in a form for comparing without regard to case.
func (s *Str) caseFold(t *Thread) (*Str, error) { return s.convertCase(t, textops.CaseFold) }

//py:method swapcase()
//py:doc Return the text with lowercase and uppercase exchanged.
func (s *Str) swapCase(t *Thread) (*Str, error) { return s.convertCase(t, textops.SwapCase) }

//py:method capitalize()
//py:doc Return the text with the first character in titlecase and the rest in lowercase.
func (s *Str) capitalize(t *Thread) (*Str, error) { return s.convertCase(t, textops.Capitalize) }

//py:method title()
//py:doc Return the text with each word capitalized.
func (s *Str) title(t *Thread) (*Str, error) { return s.convertCase(t, textops.Title) }

//py:method isascii()
//py:doc Report whether every code point is below 128.
func (s *Str) isASCII() bool { return s.IsASCII() }

//py:method isalpha()
//py:doc Report whether the text is not empty and has only letters.
func (s *Str) isAlpha(t *Thread) (bool, error) { return s.kind().IsAlpha(s.text, t) }

//py:method isalnum()
//py:doc Report whether the text is not empty and has only letters and numerals.
func (s *Str) isAlnum(t *Thread) (bool, error) { return s.kind().IsAlnum(s.text, t) }

//py:method isdecimal()
//py:doc Report whether the text is not empty and has only base-ten digits.
func (s *Str) isDecimal(t *Thread) (bool, error) { return s.kind().IsDecimal(s.text, t) }

//py:method isdigit()
//py:doc Report whether the text is not empty and has only digits, superscripts and the like included.
func (s *Str) isDigit(t *Thread) (bool, error) { return s.kind().IsDigit(s.text, t) }

//py:method isnumeric()
//py:doc Report whether the text is not empty and has only characters with a numeric value.
func (s *Str) isNumeric(t *Thread) (bool, error) { return s.kind().IsNumeric(s.text, t) }

//py:method isspace()
//py:doc Report whether the text is not empty and has only white space.
func (s *Str) isSpace(t *Thread) (bool, error) { return s.kind().IsSpace(s.text, t) }

//py:method isprintable()
//py:doc Report whether repr would show every character as it is.
func (s *Str) isPrintable(t *Thread) (bool, error) { return s.kind().IsPrintable(s.text, t) }

//py:method isidentifier()
//py:doc Report whether the text has the form of a Python name.
func (s *Str) isIdentifier(t *Thread) (bool, error) { return s.kind().IsIdentifier(s.text, t) }

//py:method islower()
//py:doc Report whether there are cased characters and all are lowercase.
func (s *Str) isLower(t *Thread) (bool, error) { return s.kind().IsLower(s.text, t) }

//py:method isupper()
//py:doc Report whether there are cased characters and all are uppercase.
func (s *Str) isUpper(t *Thread) (bool, error) { return s.kind().IsUpper(s.text, t) }

//py:method istitle()
//py:doc Report whether there are words and each is capitalized.
func (s *Str) isTitle(t *Thread) (bool, error) { return s.kind().IsTitle(s.text, t) }
