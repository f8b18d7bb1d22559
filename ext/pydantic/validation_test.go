package pydantic_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/subpy/subpy/ext/internal/scripttest"
	_ "github.com/subpy/subpy/ext/pydantic"
	"github.com/subpy/subpy/interp"
)

const validationPrelude = `
import itertools
from checks import raises
from pydantic_core._pydantic_core import *
def of(kind, **keys): return {'type': kind, **keys}
def function(kind, call, info='no-info', **keys): return of('function-' + kind, function={'type': info, 'function': call}, **keys)
ref = of('definition-ref', schema_ref='a')
def recursive(schema): return SchemaValidator(of('definitions', schema=ref, definitions=[schema | {'ref': 'a'}]))
`

func TestValidatorsBehaveAsOnCPython(t *testing.T) {
	scripttest.New(t, "pydantic_core", "from ._pydantic_core import *").RunScript("testdata/validation.py")
}

func TestValidationMeetsTheMemoryLimit(t *testing.T) {
	scripttest.New(t, "pydantic_core", "").Start(interp.Config{Limits: interp.Limits{Memory: 16 << 20}}, validationPrelude+`
for schema in of('list'), of('set'), of('list', items_schema=of('str')), of('tuple', items_schema=[of('int')], variadic_item_index=0):
    with raises(MemoryError): SchemaValidator(schema).validate_python(itertools.count())
wide, schema = [], of('int')
for _ in range(60): wide, schema = [wide, wide], of('union', choices=[schema, schema])
with raises(MemoryError): recursive(of('list', items_schema=ref)).validate_python(wide)
with raises(MemoryError): SchemaValidator(schema)
with raises(MemoryError): PydanticCustomError('a', '{a}' * 10_000, {'a': 'x' * 10_000}).message()
for keep in SchemaValidator, Some, lambda s: ArgsKwargs((s,)), lambda s: ValidationError('a', [{'type': 'missing', 'input': s}]):
    with raises(MemoryError): [keep(of('literal', expected=['x' * 100_000 + str(i)])) for i in range(1000)]`)
}

func TestEndlessSchemasRaiseRecursionError(t *testing.T) {
	scripttest.New(t, "pydantic_core", "").Start(interp.Config{}, validationPrelude+`
cyclic = of('nullable')
cyclic['schema'] = cyclic
with raises(RecursionError): SchemaValidator(cyclic)
with raises(RecursionError): recursive(of('nullable', schema=ref)).validate_json('1')
items, lazy = [], SchemaValidator(of('generator'))
for _ in range(100_000): items = lazy.validate_python(items)
with raises(RecursionError): next(items)`)
}

func TestCancellingStopsEndlessValidation(t *testing.T) {
	for _, work := range []string{
		"SchemaValidator(of('set')).validate_python(itertools.repeat(1))",
		"recursive(of('union', choices=[of('list', items_schema=ref)] * 2, custom_error_type='missing')).validate_json('[' * 99 + '1' + ']' * 99)",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		host, err := interp.NewModule("host", map[string]any{"cancel": func() { time.AfterFunc(10*time.Millisecond, cancel) }})
		if err != nil {
			t.Fatal(err)
		}
		in := scripttest.New(t, "pydantic_core", "").Start(interp.Config{Modules: []*interp.Module{host}}, validationPrelude+"import host")
		if err := in.Exec(ctx, "host.cancel()\n"+work); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want a cancellation", work, err)
		}
	}
}

func TestTemplatesCopyValidatorsAndWhatTheyMake(t *testing.T) {
	site := scripttest.New(t, "pydantic_core", "")
	site.RunInCopies(site.Start(interp.Config{}, validationPrelude+`
class Model: __pydantic_complete__ = True
seen = []
field = of('model-field', schema=function('after', lambda v: seen.append(v) or v, schema=of('int')))
schema = of('model', cls=Model, schema=of('model-fields', fields={'a': field}))
Model.__pydantic_validator__ = SchemaValidator(schema)
models = SchemaValidator(of('generator', items_schema=schema)).validate_python([{'a': '1'}])
handler, info = SchemaValidator(function('wrap', lambda v, *rest: rest, 'with-info', schema=schema)).validate_python(0, context=seen)
with raises(ValidationError) as caught: handler(seen)
others = Some(seen), ArgsKwargs((seen,)), PydanticCustomError('a', '{b}', {'b': seen})`), `
assert type(next(models)) is Model and handler({'a': 2}).a == 2 and seen == [1, 2]
assert info.context is others[0].value is others[1].args[0] is caught.exception.errors()[0]['input'] is seen
assert others[2].message() == '[1, 2]'`)
}

func TestTheCoreHasTheVersionOfThePackageOrRefusesIt(t *testing.T) {
	for version, source := range map[string]string{
		"2.41.5": "from pydantic_core._pydantic_core import __version__\nassert __version__ == '2.41.5'",
		"2.33.1": "from checks import raises\nwith raises(ImportError, '2.33.1 is installed'): import pydantic_core._pydantic_core",
	} {
		site := scripttest.New(t, "pydantic_core", "")
		site.Write("pydantic_core-"+version+".dist-info/METADATA", "Name: pydantic_core\nVersion: "+version+"\n")
		site.Start(interp.Config{}, source)
	}
}
