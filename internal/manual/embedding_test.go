package manual

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestEmbeddingCallsAMountedModule(t *testing.T) {
	ctx, w := t.Context(), new(strings.Builder)
	lib, err := stdlib.Load() // or an archive from subpy freeze, in Config.Archive
	check(t, err)
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	check(t, err)
	defer rt.Close()

	app := fstest.MapFS{"rules.py": {Data: []byte("def check(amount): return amount < 100")}} // or any other fs.FS
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Path:   []string{"/app"},
		Mounts: []interp.Mount{{At: "/app", FS: app}},
		Limits: interp.Limits{Memory: 64 << 20},
	})
	check(t, err)
	defer in.Close()

	allowed, err := interp.Call[bool](ctx, in, "rules:check", 42) // true
	check(t, err)
	want(t, allowed, true)

	_, err = interp.Call[bool](ctx, in, "rules:check", "ten") // a TypeError
	if e, ok := errors.AsType[*interp.Error](err); ok {
		fmt.Fprint(w, e.Traceback())
	}
	timedOut := errors.Is(err, context.DeadlineExceeded)
	want(t, timedOut, false)
	want(t, strings.Contains(w.String(), "return amount < 100"), true)
	want(t, strings.Contains(w.String(), "\nTypeError: "), true)
}

func TestEmbeddingPutsTheScriptsFolderFirst(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	config := interp.Config{
		HostFiles: true, Network: interp.Network{Direct: true}, Subprocesses: true,
		Env: os.Environ(), Stdout: os.Stdout, Stderr: os.Stderr,
		Options: interp.Options{Site: true, UseEnv: true, ScriptDir: dir},
	}
	in, err := newRuntime(t).NewInterpreter(ctx, config)
	check(t, err)
	first, err := interp.Run[string](ctx, in, "import sys; sys.path[0]")
	check(t, err)
	want(t, first, dir)
}

func TestEmbeddingFillsAStructByItsTags(t *testing.T) {
	type Line struct {
		SKU   string          `py:"sku,required"` // Python's value must have it
		Price *big.Rat        // a Decimal or a str, through UnmarshalText
		Extra json.RawMessage // dicts, lists and so on
		Note  string          `py:",omitempty"` // the same option in a json tag leaves the key in the dict
	}
	ctx := t.Context()
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{})
	check(t, err)
	line, err := interp.Run[Line](ctx, in, "from decimal import Decimal; dict(sku='tea', price=Decimal('2.50'), extra=[1])")
	check(t, err)
	want(t, fmt.Sprintf("%s %s %s", line.SKU, line.Price, line.Extra), "tea 5/2 [1]")
	keys, err := interp.Call[[]string](ctx, in, "list", line)
	check(t, err)
	want(t, fmt.Sprint(keys), "[sku price extra]")
	_, err = interp.Eval[Line](ctx, in, "dict(price='1')")
	_, refused := errors.AsType[*interp.ValueError](err)
	want(t, refused, true)
}

func TestEmbeddingKeepsAnObjectByAHandle(t *testing.T) {
	ctx := t.Context()
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{})
	check(t, err)
	pattern, err := interp.Call[*interp.Object](ctx, in, "re:compile", `\d+`)
	check(t, err)
	defer pattern.Release()
	numbers, err := interp.Invoke[[]string](ctx, pattern, "findall", "3 teas, 12 cakes") // [3 12]
	check(t, err)
	want(t, fmt.Sprint(numbers), "[3 12]")
}

func TestEmbeddingImportsAGoModule(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	shelves := map[string]int{"tea": 12}
	stock, err := interp.NewModule("stock", map[string]any{
		"WAREHOUSE": "north",
		"count":     func(ctx context.Context, sku string) (int, error) { return shelves[sku], nil },
	})
	check(t, err)
	in, err := rt.NewInterpreter(ctx, interp.Config{Modules: []*interp.Module{stock}})
	check(t, err)
	count, err := interp.Run[int](ctx, in, "import stock; stock.count('tea')")
	check(t, err)
	want(t, count, 12)
}
