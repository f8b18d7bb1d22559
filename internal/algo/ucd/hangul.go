package ucd

import "strings"

// Hangul syllables are in no table: their names and decompositions are arithmetic on a leading
// consonant, a vowel and an optional trailing consonant (Unicode, section 3.12).
const (
	firstSyllable = 0xAC00
	firstLead     = 0x1100
	firstVowel    = 0x1161
	noTrail       = 0x11A7 // the code point before the first trailing consonant

	leadCount  = 19
	vowelCount = 21
	trailCount = 28

	syllablePrefix = "HANGUL SYLLABLE "
)

var (
	leadNames = [leadCount]string{
		"G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P", "H",
	}
	vowelNames = [vowelCount]string{
		"A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE",
		"OE", "YO", "U", "WEO", "WE", "WI", "YU", "EU", "YI", "I",
	}
	trailNames = [trailCount]string{
		"", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT",
		"LP", "LH", "M", "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H",
	}
)

func within(r, first, count rune) bool { return r >= first && r < first+count }

func isSyllable(r rune) bool { return within(r, firstSyllable, leadCount*vowelCount*trailCount) }

func splitSyllable(r rune) (lead, vowel, trail rune) {
	n := r - firstSyllable
	return n / trailCount / vowelCount, n / trailCount % vowelCount, n % trailCount
}

func joinSyllable(lead, vowel, trail rune) rune {
	return firstSyllable + (lead*vowelCount+vowel)*trailCount + trail
}

func appendJamo(out []rune, syllable rune) []rune {
	lead, vowel, trail := splitSyllable(syllable)
	out = append(out, firstLead+lead, firstVowel+vowel)
	if trail != 0 {
		out = append(out, noTrail+trail)
	}
	return out
}

func composeHangul(a, b rune) (rune, bool) {
	switch {
	case within(a, firstLead, leadCount) && within(b, firstVowel, vowelCount):
		return joinSyllable(a-firstLead, b-firstVowel, 0), true
	case isSyllable(a) && (a-firstSyllable)%trailCount == 0 && within(b, noTrail+1, trailCount-1):
		return a + b - noTrail, true
	}
	return 0, false
}

func syllableName(r rune) string {
	lead, vowel, trail := splitSyllable(r)
	return syllablePrefix + leadNames[lead] + vowelNames[vowel] + trailNames[trail]
}

// lookupSyllable takes a name without its syllablePrefix.
func lookupSyllable(name string) (rune, bool) {
	lead, name := cutLongest(name, leadNames[:])
	vowel, name := cutLongest(name, vowelNames[:])
	trail, name := cutLongest(name, trailNames[:])
	return joinSyllable(lead, vowel, trail), vowel >= 0 && name == ""
}

// cutLongest removes from s the longest of the prefixes that it has, and returns its index or -1.
func cutLongest(s string, prefixes []string) (index rune, rest string) {
	index, rest = -1, s
	for i, prefix := range prefixes {
		if after, ok := strings.CutPrefix(s, prefix); ok && (index < 0 || len(after) < len(rest)) {
			index, rest = rune(i), after
		}
	}
	return index, rest
}
