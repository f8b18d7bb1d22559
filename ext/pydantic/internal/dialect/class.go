package dialect

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/subpy/subpy/internal/algo/ucd"
)

// A class is a set of code points, as pairs of first and last. Its ranges are in order and apart, unless it is being built.
type class []rune

var everything = class{0, unicode.MaxRune}

func (c class) has(r rune) bool {
	i, isEnd := slices.BinarySearch(c, r)
	return isEnd || i%2 == 1
}

// merged puts the ranges in order, and joins those that touch.
func (c class) merged() (result class) {
	pairs := make([][2]rune, 0, len(c)/2)
	for pair := range slices.Chunk(c, 2) {
		pairs = append(pairs, [2]rune(pair))
	}
	slices.SortFunc(pairs, func(a, b [2]rune) int { return cmp.Compare(a[0], b[0]) })
	for _, pair := range pairs {
		if last := len(result) - 1; last > 0 && pair[0] <= result[last]+1 {
			result[last] = max(result[last], pair[1])
		} else {
			result = append(result, pair[0], pair[1])
		}
	}
	return result
}

func (c class) union(other class) class     { return slices.Concat(c, other).merged() }
func (c class) without(other class) class   { return c.negated().union(other).negated() }
func (c class) intersect(other class) class { return c.without(other.negated()) }

func (c class) negated() (result class) {
	next := rune(0)
	for pair := range slices.Chunk(c, 2) {
		if pair[0] > next {
			result = append(result, next, pair[0]-1)
		}
		next = pair[1] + 1
	}
	if next <= unicode.MaxRune {
		result = append(result, next, unicode.MaxRune)
	}
	return result
}

// folded adds the other cases of each member, of those up to highest.
func (c class) folded(highest rune) class {
	result := slices.Clone(c)
	add := func(first, last rune) {
		for r := first; r <= min(last, highest); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= highest {
					result = append(result, other, other)
				}
			}
		}
	}
	for pair := range slices.Chunk(c, 2) {
		if pair[1]-pair[0] < 256 {
			add(pair[0], pair[1])
			continue
		}
		for _, cased := range unicode.CaseRanges {
			add(max(pair[0], rune(cased.Lo)), min(pair[1], rune(cased.Hi)))
		}
	}
	return result.merged()
}

func classOf(tables ...*unicode.RangeTable) (c class) {
	add := func(first, last, stride rune) {
		if stride == 1 {
			c = append(c, first, last)
			return
		}
		for r := first; r <= last; r += stride {
			c = append(c, r, r)
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return c.merged()
}

func classWhere(isMember func(rune) bool) (c class) {
	for r := range unicode.MaxRune + 1 {
		switch {
		case !isMember(r):
		case len(c) > 0 && c[len(c)-1] == r-1:
			c[len(c)-1] = r
		default:
			c = append(c, r, r)
		}
	}
	return c
}

var (
	alphabetic = sync.OnceValue(func() class {
		return classOf(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	})
	wordClass = sync.OnceValue(func() class {
		return alphabetic().union(classOf(unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control))
	})
)

// asciiClasses are those written as [:name:].
var asciiClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "ascii": "\x00\x7F", "blank": "\t\t  ", "cntrl": "\x00\x1F\x7F\x7F", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "\t\r  ", "upper": "AZ", "word": "09AZ__az", "xdigit": "09AFaf",
}

// perlClass returns \d, \s or \w.
func perlClass(letter rune, isUnicode bool) class {
	switch {
	case !isUnicode:
		return class(asciiClasses[map[rune]string{'d': "digit", 's': "space", 'w': "word"}[letter]])
	case letter == 'd':
		return classOf(unicode.Nd)
	case letter == 's':
		return classOf(unicode.White_Space)
	}
	return wordClass()
}

var separatorRemover = strings.NewReplacer(" ", "", "_", "", "-", "")

// loose is the form in which the names of properties are compared.
func loose(name string) string {
	return strings.TrimPrefix(strings.ToLower(separatorRemover.Replace(name)), "is")
}

func find[T any](entries map[string]T, name string) (entry T, ok bool) {
	for key, entry := range entries {
		if loose(key) == name {
			return entry, true
		}
	}
	return entry, false
}

func tableClass(tables map[string]*unicode.RangeTable, name string) (class, bool) {
	if table, ok := find(tables, name); ok {
		return classOf(table), true
	}
	return nil, false
}

func category(name string) (class, bool) {
	switch name {
	case "any":
		return everything, true
	case "ascii":
		return class{0, unicode.MaxASCII}, true
	case "assigned":
		return classOf(unicode.Cn).negated(), true
	}
	if short, ok := find(unicode.CategoryAliases, name); ok {
		name = loose(short)
	}
	return tableClass(unicode.Categories, name)
}

// scriptCodes has those of ISO 15924 for the scripts in common use.
var scriptCodes = map[string]string{
	"arab": "arabic", "armn": "armenian", "beng": "bengali", "cyrl": "cyrillic", "deva": "devanagari", "geor": "georgian",
	"grek": "greek", "hang": "hangul", "hani": "han", "hebr": "hebrew", "hira": "hiragana", "kana": "katakana", "latn": "latin",
	"taml": "tamil", "zinh": "inherited", "zyyy": "common",
}

func script(name string) (class, bool) {
	return tableClass(unicode.Scripts, cmp.Or(scriptCodes[name], name))
}

func binaryProperty(name string) (class, bool) {
	switch name {
	case "alphabetic", "alpha":
		return alphabetic(), true
	case "lowercase", "lower":
		return classOf(unicode.Ll, unicode.Other_Lowercase), true
	case "uppercase", "upper":
		return classOf(unicode.Lu, unicode.Other_Uppercase), true
	case "cased":
		return classOf(unicode.LC, unicode.Other_Lowercase, unicode.Other_Uppercase), true
	case "math":
		return classOf(unicode.Sm, unicode.Other_Math), true
	case "idstart", "ids":
		return classOf(unicode.L, unicode.Nl, unicode.Other_ID_Start).without(classOf(unicode.Pattern_Syntax)), true
	case "idcontinue", "idc":
		start, _ := binaryProperty("ids")
		return start.union(classOf(unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)), true
	case "xidstart", "xids":
		return classWhere(ucd.IsXIDStart), true
	case "xidcontinue", "xidc":
		return classWhere(ucd.IsXIDContinue), true
	case "space", "wspace":
		return classOf(unicode.White_Space), true
	}
	return tableClass(unicode.Properties, name)
}

// property returns the class written as \p{query}, or else a complaint.
func property(query string) (_ class, complaint string) {
	lookups := []func(string) (class, bool){binaryProperty, category, script}
	complaint = "Unicode property not found"
	if i := strings.IndexAny(query, "=:"); i >= 0 {
		switch loose(query[:i]) {
		case "gc", "generalcategory":
			lookups = lookups[1:2]
		case "sc", "script":
			lookups = lookups[2:]
		default:
			return nil, complaint
		}
		query, complaint = query[i+1:], "Unicode property value not found"
	}
	for _, lookup := range lookups {
		if c, ok := lookup(loose(query)); ok {
			return c, ""
		}
	}
	return nil, complaint
}
