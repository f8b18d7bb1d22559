package jiter_test

import (
	"testing"

	"github.com/subpy/subpy/ext/internal/scripttest"
	_ "github.com/subpy/subpy/ext/jiter"
	"github.com/subpy/subpy/interp"
)

func newSite(t *testing.T) *scripttest.Site {
	return scripttest.New(t, "jiter", "from .jiter import *")
}

func TestParsingIsAsOnCPython(t *testing.T) { newSite(t).RunScript("testdata/parsing.py") }

func TestALargeResultMeetsTheMemoryLimit(t *testing.T) {
	newSite(t).Start(interp.Config{Limits: interp.Limits{Memory: 8 << 20}}, `
import checks, jiter
for item in b'0,', b'{"a":[]},':
    with checks.raises(MemoryError): jiter.from_json(b'[' + item * (2_000_000 // len(item)) + b'0]')`)
}

func TestTemplatesCopyLosslessFloatsAndCanParse(t *testing.T) {
	site := newSite(t)
	site.RunInCopies(site.Start(interp.Config{}, `
import jiter
kept = jiter.from_json(b'{"key": 1.50}', float_mode='lossless-float')`), `
assert str(kept['key']) == '1.50' and jiter.from_json(b'["key"]') == ['key'] and jiter.cache_usage() == 1`)
}
