package manual

import (
	"testing"
	"testing/fstest"

	_ "github.com/subpy/subpy/ext/pydantic"
	"github.com/subpy/subpy/interp"
)

func TestPackagesGetTheCoreThatTheProgramImports(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Path:   []string{"/site"},
		Mounts: []interp.Mount{{At: "/site", FS: fstest.MapFS{"pydantic_core/__init__.py": {}}}},
	})
	check(t, err)
	number, err := interp.Run[int](ctx, in, `
from pydantic_core._pydantic_core import SchemaValidator
SchemaValidator({"type": "int"}).validate_python("42")`)
	check(t, err)
	want(t, number, 42)
}
