package pydantic_test

import (
	"testing"

	"github.com/subpy/subpy/ext/internal/scripttest"
	_ "github.com/subpy/subpy/ext/pydantic"
	"github.com/subpy/subpy/interp"
)

const leafPrelude = "from checks import raises\nfrom pydantic_core._pydantic_core import *\n"

func TestLeavesValidateAsOnCPython(t *testing.T) {
	scripttest.New(t, "pydantic_core", "").RunScript("testdata/leaves.py")
}

func TestWhatTheRealCoreGetsWrongIsPutRight(t *testing.T) {
	scripttest.New(t, "pydantic_core", "").Start(interp.Config{}, leafPrelude+`
with raises(ValidationError): SchemaValidator({'type': 'timedelta'}).validate_python(86400 * 2**32)
with raises(ValidationError): SchemaValidator({'type': 'datetime'}).validate_python(str(2**64 * 10 + 1))
assert Url('http://me@é.com').unicode_string() == 'http://me@é.com/'`)
}

func TestURLsAndPatternsCountAgainstTheMemoryLimit(t *testing.T) {
	for _, hoard := range []string{
		`Url('a:' + 'x' * 50_000)`, `MultiHostUrl('a://' + 'h,' * 5000 + 'h')`, `SchemaValidator({'type': 'str', 'pattern': 'a{20000}'})`,
	} {
		scripttest.New(t, "pydantic_core", "").Start(interp.Config{Limits: interp.Limits{Memory: 8 << 20}},
			leafPrelude+"with raises((MemoryError, SchemaError)): ["+hoard+" for _ in range(400)]")
	}
}

func TestTemplatesCopyLeavesAndWhatTheyMake(t *testing.T) {
	site := scripttest.New(t, "pydantic_core", "")
	site.RunInCopies(site.Start(interp.Config{}, leafPrelude+`
cases = [
    ({'type': 'url'}, 'http://a'), ({'type': 'multi-host-url'}, 'db://a,b'), ({'type': 'datetime', 'gt': 0}, '2020-01-01T00:00+01:00'),
    ({'type': 'uuid'}, '1' * 32), ({'type': 'decimal', 'multiple_of': 2}, '4'), ({'type': 'str', 'pattern': 'a'}, 'a'),
    ({'type': 'str', 'pattern': 'a', 'regex_engine': 'python-re'}, 'a'),
]
kept = [(validator := SchemaValidator(schema), text, validator.validate_python(text)) for schema, text in cases]`), `
for validator, text, result in kept:
    again = validator.validate_python(text)
    assert again == result and type(again) is type(result) and repr(again) == repr(result)`)
}
