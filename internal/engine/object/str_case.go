package object

import "github.com/subpy/subpy/internal/algo/textops"

func (s *Str) convertCase(t *Thread, conv textops.Conversion) (*Str, error) {
	if s.IsASCII() {
		return t.buildStr(len(s.text), len(s.text), func(b []byte) []byte {
			return textops.ASCII.AppendConverted(b, s.text, conv)
		})
	}
	b, err := t.GrowBuffer(make([]byte, 0, maxInlineStr), len(s.text))
	if err != nil {
		return nil, err
	}
	if b = textops.Unicode.AppendConverted(b, s.text, conv); len(b) > MaxSize {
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
func (s *Str) isAlpha() bool { return s.kind().IsAlpha(s.text) }

//py:method isalnum()
//py:doc Report whether the text is not empty and has only letters and numerals.
func (s *Str) isAlnum() bool { return s.kind().IsAlnum(s.text) }

//py:method isdecimal()
//py:doc Report whether the text is not empty and has only base-ten digits.
func (s *Str) isDecimal() bool { return s.kind().IsDecimal(s.text) }

//py:method isdigit()
//py:doc Report whether the text is not empty and has only digits, superscripts and the like included.
func (s *Str) isDigit() bool { return s.kind().IsDigit(s.text) }

//py:method isnumeric()
//py:doc Report whether the text is not empty and has only characters with a numeric value.
func (s *Str) isNumeric() bool { return s.kind().IsNumeric(s.text) }

//py:method isspace()
//py:doc Report whether the text is not empty and has only white space.
func (s *Str) isSpace() bool { return s.kind().IsSpace(s.text) }

//py:method isprintable()
//py:doc Report whether repr would show every character as it is.
func (s *Str) isPrintable() bool { return s.kind().IsPrintable(s.text) }

//py:method isidentifier()
//py:doc Report whether the text has the form of a Python name.
func (s *Str) isIdentifier() bool { return s.kind().IsIdentifier(s.text) }

//py:method islower()
//py:doc Report whether there are cased characters and all are lowercase.
func (s *Str) isLower() bool { return s.kind().IsLower(s.text) }

//py:method isupper()
//py:doc Report whether there are cased characters and all are uppercase.
func (s *Str) isUpper() bool { return s.kind().IsUpper(s.text) }

//py:method istitle()
//py:doc Report whether there are words and each is capitalized.
func (s *Str) isTitle() bool { return s.kind().IsTitle(s.text) }
