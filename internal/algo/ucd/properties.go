package ucd

import (
	_ "embed"
	"math"
)

// A Database is one version of Unicode.
type Database uint8

// The versions that unicodedata offers.
const (
	Current Database = iota
	V3_2
)

// Version returns the version number, such as "16.0.0".
func (db Database) Version() string {
	if db == V3_2 {
		return "3.2.0"
	}
	return currentVersion
}

// Properties is what unicodedata reports about a code point.
type Properties struct {
	Category       string
	Bidirectional  string
	EastAsianWidth string
	numeric        float64
	Decimal        int8 // -1 if it has no decimal value
	Combining      uint8
	Mirrored       bool
	unstableIn     Form // the set of current normal forms that may change it, or join it to what precedes
}

const noNumber = -math.MaxFloat64

// Numeric returns the numeric value, if there is one.
func (p Properties) Numeric() (float64, bool) { return p.numeric, p.numeric != noNumber }

var (
	//go:embed data/properties.bin
	propertyIndex runeIndex
	//go:embed data/properties-3.2.bin
	oldPropertyIndex runeIndex
)

func currentProperties(r rune) *Properties { return &propertyRecords[propertyIndex.record(r)] }

// Properties describes r.
func (db Database) Properties(r rune) Properties {
	if db == V3_2 {
		return propertyRecords[oldPropertyIndex.record(r)]
	}
	return *currentProperties(r)
}

// predates reports whether db is too old to know what the current tables say about r.
func (db Database) predates(r rune) bool {
	return db == V3_2 && db.Properties(r).Category == "Cn"
}
