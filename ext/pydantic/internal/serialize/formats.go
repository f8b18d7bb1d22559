package serialize

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// formats say how values appear that JSON has no form for.
type formats struct {
	temporal temporalFormat
	bytes    bytesFormat
	infNaN   infNaNFormat
}

type temporalFormat uint8

const (
	iso8601 temporalFormat = iota
	inSeconds
	inMilliseconds
)

type bytesFormat uint8

const (
	inUTF8 bytesFormat = iota
	inBase64
	inHex
)

type infNaNFormat uint8

const (
	asNull infNaNFormat = iota
	asConstants
	asStrings
)

// A choice is a setting that is one of a few words, in the order of its constants.
type choice struct {
	name  string
	words []string
}

var (
	timedeltaChoice = choice{"TimedeltaMode", []string{"iso8601", "float"}}
	temporalChoice  = choice{"TemporalMode", []string{"iso8601", "seconds", "milliseconds"}}
	bytesChoice     = choice{"BytesMode", []string{"utf8", "base64", "hex"}}
	infNaNChoice    = choice{"InfNanMode", []string{"null", "constants", "strings"}}
)

// pick returns the number of a word. Nil stands for the first.
func (c choice) pick(r *schema.Reader, word *object.Str) uint8 {
	if word == nil {
		return 0
	}
	i := slices.Index(c.words, word.Text())
	if i < 0 {
		r.Failf("Invalid %s serialization mode: `%s`, expected %s or ", c.name, word.Text(), strings.Join(c.words, " or "))
		return 0
	}
	return uint8(i)
}

// formatsFor reads the part of a config that concerns one kind of value.
func formatsFor(k kind, config schema.Dict) (f formats) {
	switch k {
	case floatKind:
		f.infNaN = infNaNFormat(infNaNChoice.pick(config.Reader, config.Str(names.ser_json_inf_nan)))
	case bytesKind:
		f.bytes = bytesFormat(bytesChoice.pick(config.Reader, config.Str(names.ser_json_bytes)))
	case timedeltaKind:
		if !config.Has(names.ser_json_temporal) {
			f.temporal = temporalFormat(timedeltaChoice.pick(config.Reader, config.Str(names.ser_json_timedelta)))
			break
		}
		fallthrough
	case datetimeKind, dateKind, timeKind:
		f.temporal = temporalFormat(temporalChoice.pick(config.Reader, config.Str(names.ser_json_temporal)))
	}
	return f
}

// inferredFormats reads the formats of inferred values. For them, the setting for timedeltas holds for dates and times too.
func inferredFormats(config schema.Dict) formats {
	return formats{formatsFor(timedeltaKind, config).temporal, formatsFor(bytesKind, config).bytes, formatsFor(floatKind, config).infNaN}
}
