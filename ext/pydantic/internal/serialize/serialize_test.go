package serialize_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/subpy/subpy/ext/internal/scripttest"
	_ "github.com/subpy/subpy/ext/pydantic"
	"github.com/subpy/subpy/interp"
)

const prelude = `
import itertools, warnings
from checks import raises
from pydantic_core import *
def custom(kind, function, **options): return {'type': 'any', 'serialization': {'type': kind, 'function': function, **options}}
wide = 0
for _ in range(100): wide = [wide, wide]
`

// folder is ext/pydantic, where scripttest expects to run.
var folder, _ = filepath.Abs("../..")

func newSite(t *testing.T) *scripttest.Site {
	t.Chdir(folder)
	return scripttest.New(t, "pydantic_core", "from ._pydantic_core import *")
}

func TestSerializersBehaveAsOnCPython(t *testing.T) {
	newSite(t).RunScript("testdata/serialization.py")
}

func TestLargeOutputMeetsTheMemoryLimit(t *testing.T) {
	newSite(t).Start(interp.Config{Limits: interp.Limits{Memory: 12 << 20}}, prelude+`
in_union = SchemaSerializer({'type': 'union', 'choices': [{'type': 'any'}, {'type': 'int'}]})
for serialize in to_json, to_jsonable_python, in_union.to_json:
    for value in wide, itertools.repeat('x' * 100):
        with raises(MemoryError): serialize(value)
with raises(MemoryError): to_json([[0]], indent=1 << 40)
with raises(MemoryError): to_json('\0' * (3 << 20))
with raises(MemoryError): SchemaSerializer({'type': 'generator', 'items_schema': {'type': 'int'}}).to_json(itertools.repeat(''))
schema = {'type': 'int'}
for _ in range(100): schema = {'type': 'tuple', 'items_schema': [schema, schema]}
with raises(MemoryError): SchemaSerializer(schema)`)
}

func TestEndlessRecursionRaisesAnError(t *testing.T) {
	newSite(t).Start(interp.Config{}, prelude+`
schema = {'type': 'nullable'}
schema['schema'] = schema
with raises(RecursionError): SchemaSerializer(schema)
s = SchemaSerializer(custom('function-plain', lambda v: s.to_python(v)))
with raises(PydanticSerializationError, 'RecursionError'): s.to_json(0)
cycle = {}
cycle[0] = cycle['__all__'] = cycle
with raises(RecursionError): to_jsonable_python({0: 0}, exclude=cycle)`)
}

func TestChangingAValueWhileItIsSerializedDoesNoHarm(t *testing.T) {
	newSite(t).Start(interp.Config{}, prelude+`
clear = custom('function-plain', lambda v: value.clear())
value = [1, 2, 3]
assert SchemaSerializer({'type': 'list', 'items_schema': clear}).to_json(value) == b'[null]'
value = {1, 2, 3}
with raises(RuntimeError, 'changed size'): SchemaSerializer({'type': 'set', 'items_schema': clear}).to_python(value)
value = {1: 1, 2: 2}
with raises(RuntimeError, 'changed size'): SchemaSerializer({'type': 'dict', 'values_schema': clear}).to_python(value)`)
}

func TestCancellingStopsEndlessWork(t *testing.T) {
	for _, work := range []string{
		"to_json(itertools.repeat(0), exclude={'__all__'})",
		"next(SchemaSerializer({'type': 'any'}).to_python(itertools.repeat(0), exclude={'__all__'}))",
		"SchemaSerializer({'type': 'union', 'choices': [custom('function-plain', any), {'type': 'int'}]}).to_json(itertools.repeat(0))",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		host, err := interp.NewModule("host", map[string]any{"cancel": func() { time.AfterFunc(10*time.Millisecond, cancel) }})
		if err != nil {
			t.Fatal(err)
		}
		in := newSite(t).Start(interp.Config{Modules: []*interp.Module{host}}, prelude+"import host\nto_json(0)")
		if err := in.Exec(ctx, "host.cancel()\n"+work); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want a cancellation", work, err)
		}
	}
}

func TestTemplatesCopySerializersAndWhatTheyHandOut(t *testing.T) {
	site := newSite(t)
	site.RunInCopies(site.Start(interp.Config{}, prelude+`
import uuid
seen, kept = [], []
def note(value): return seen.append(value) or len(seen)
def keep(value, handler, info): return kept.extend([handler, info])
noting = custom('function-plain', note)
s = SchemaSerializer({'type': 'list', 'items_schema': noting})
lazy = SchemaSerializer({'type': 'generator', 'items_schema': noting}).to_python(iter('ab'))
SchemaSerializer(custom('function-wrap', keep, schema=noting, info_arg=True)).to_python(0, context=seen)
errors = PydanticSerializationError('a'), PydanticSerializationUnexpectedValue('b', 'f', 't', seen)`), `
assert (s.to_json([0]), list(lazy), kept[0](0)) == (b'[1]', [2, 3], 4) and kept[1].context is seen
assert str(errors[0]) == 'a' and "input_value=[0, 'a', 'b', 0]" in str(errors[1])
assert to_json(uuid.UUID(int=0)) == b'"00000000-0000-0000-0000-000000000000"'`)
}
