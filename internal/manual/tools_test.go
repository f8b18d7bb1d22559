package manual

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

type toolsCart struct{ items []string }

func (c *toolsCart) AddItem(sku string) { c.items = append(c.items, sku) }
func (c *toolsCart) Total() int         { return len(c.items) }
func (c *toolsCart) Empty()             { c.items = nil }

type toolsQuotaError struct{ Seconds int }

func (*toolsQuotaError) Error() string { return "over quota" }

func toolsInterpreter(t *testing.T, modules ...*interp.Module) *interp.Interpreter {
	t.Helper()
	in, err := newRuntime(t).NewInterpreter(t.Context(), interp.Config{Modules: modules})
	check(t, err)
	return in
}

func TestToolsScriptAwaitsAGoFunction(t *testing.T) {
	type Forecast struct {
		City  string
		Highs []int
	}
	weather := func(city string, days int) Forecast { return Forecast{city, []int{4, 9, 7, 12}[:days]} }
	ctx, rt, cart, w := t.Context(), newRuntime(t), new(toolsCart), t.Output()
	tools, err := interp.NewModule("tools", map[string]any{
		"weather": interp.Func{Go: weather, Params: []string{"city", "days"}, Doc: "Forecasts.", Async: true},
		"cart":    interp.Expose(cart),
	})
	check(t, err)

	scratch := interp.NewScratch(16 << 20)
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Modules: []*interp.Module{tools},
		Mounts:  []interp.Mount{{At: "/tmp", FS: scratch, Writable: true}},
		Limits:  interp.Limits{CPU: 10 * time.Second, GoCalls: 100, Memory: 64 << 20},
		Stdout:  w,
	})
	check(t, err)
	defer in.Close()

	warmest, err := interp.Run[int](ctx, in, `
import tools
forecast = await tools.weather("Oslo", days=3)
max(forecast["highs"])`)
	check(t, err)
	want(t, warmest, 9)
	want(t, strings.Contains(tools.Stub(), "class Forecast(TypedDict):\n    city: str\n    highs: list[int]\n"), true)
}

func TestToolsObjectShowsTheChosenMethods(t *testing.T) {
	cart := new(toolsCart)
	whole := interp.Expose(cart)                    // all its exported methods: cart.add_item("tea")
	part := interp.Expose(cart, "AddItem", "Total") // only these
	described := interp.Expose(cart).Describe("AddItem", interp.Func{Params: []string{"sku"}, Doc: "Adds an item.", Async: true})

	tools, err := interp.NewModule("tools", map[string]any{"whole": whole, "part": part, "described": described})
	check(t, err)
	got, err := interp.Run[string](t.Context(), toolsInterpreter(t, tools), `
from tools import whole, part, described
whole.add_item("tea")
await described.add_item(sku="jam")
f"{part.total()} {hasattr(whole, 'empty')} {hasattr(part, 'empty')}"`)
	check(t, err)
	want(t, got, "2 True False")
}

func TestToolsGoErrorsBecomeExceptions(t *testing.T) {
	type QuotaError = toolsQuotaError
	find := func(i int) error { return []error{sql.ErrNoRows, &QuotaError{Seconds: 30}}[i] }
	tools, err := interp.NewModule("tools", map[string]any{
		"find":      find,
		"NotFound":  interp.Exception{Is: sql.ErrNoRows, Base: "LookupError"},
		"OverQuota": interp.Exception{As: (*QuotaError)(nil), Doc: "Try again later."},
	})
	check(t, err)
	caught, err := interp.Run[string](t.Context(), toolsInterpreter(t, tools), `
import tools
caught = []
for i in range(2):
    try:
        tools.find(i)
    except LookupError as e:
        caught.append(type(e).__name__)
    except tools.OverQuota as e:
        caught.append(e.seconds)
str(caught)`)
	check(t, err)
	want(t, caught, "['NotFound', 30]")
}

func TestToolsGeneratorIsStreamed(t *testing.T) {
	type Row struct{ Year, Month int }
	ctx, year := t.Context(), 2026
	scratch := interp.NewScratch(1 << 20)
	check(t, scratch.WriteFile("report.py", []byte("def rows(year):\n    for month in 1, 2:\n        yield {'year': year, 'month': month}\n")))
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: scratch}}})
	check(t, err)

	var rows []Row
	printRows := func() error {
		for row, err := range interp.Stream[Row](ctx, in, "report:rows", year) {
			if err != nil {
				return err
			}
			fmt.Println(row)
			rows = append(rows, row)
		}
		return nil
	}
	check(t, printRows())
	want(t, fmt.Sprint(rows), "[{2026 1} {2026 2}]")
}

func TestToolsCallableBecomesAGoFunction(t *testing.T) {
	type Order struct{ Total int }
	ctx, in := t.Context(), toolsInterpreter(t)
	isAllowed, err := interp.Run[func(context.Context, Order) (bool, error)](ctx, in, "lambda order: order['total'] < 100")
	check(t, err)
	for order, wanted := range map[Order]bool{{Total: 99}: true, {Total: 100}: false} {
		allowed, err := isAllowed(ctx, order)
		check(t, err)
		want(t, allowed, wanted)
	}
}

func TestToolsScratchCarriesFilesBothWays(t *testing.T) {
	ctx, rt, orders := t.Context(), newRuntime(t), []byte("sku\ntea\n")
	scratch := interp.NewScratch(16 << 20)
	err := scratch.WriteFile("in/orders.csv", orders)
	check(t, err)
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Mounts: []interp.Mount{{At: "/tmp", FS: scratch, Writable: true}},
		Dir:    "/tmp",
	})
	check(t, err)
	err = in.Exec(ctx, `
import csv, json
with open("in/orders.csv") as orders, open("report.json", "w") as report:
    json.dump(list(csv.DictReader(orders)), report)`)
	check(t, err)
	report, err := fs.ReadFile(scratch, "report.json")
	check(t, err)
	want(t, string(report), `[{"sku": "tea"}]`)
}

func TestToolsCallHasItsOwnOutput(t *testing.T) {
	ctx, in := t.Context(), toolsInterpreter(t)
	var output strings.Builder
	err := in.Exec(interp.WithOutput(ctx, &output, &output), `print("hello")`)
	check(t, err)
	want(t, output.String(), "hello\n")
}

func TestToolsCallRunsOutOfItsBudget(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	var billed time.Duration
	bill := func(used time.Duration) { billed += used }
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Limits: interp.Limits{CPU: time.Second, GoCalls: 100},
	})
	check(t, err)
	check(t, in.Exec(ctx, "def keep(f):\n    global tool\n    tool = f"))
	_, err = interp.Call[any](ctx, in, "__main__:keep", func() {})
	check(t, err)
	source, ranOutOf := "while True: tool()", ""

	before := in.Stats().CPU
	err = in.Exec(ctx, source)
	bill(in.Stats().CPU - before)
	if limit, ok := errors.AsType[*interp.LimitError](err); ok {
		log.Print("the script ran out of ", limit.Limit) // "CPU" or "GoCalls"
		ranOutOf = limit.Limit
	}
	want(t, ranOutOf, "GoCalls")
	want(t, billed > 0, true)
}

func TestToolsCopyCallsItsOwnTools(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	configFor := func(user string) interp.Config {
		tools, err := interp.NewModule("tools", map[string]any{"user": func() string { return user }})
		check(t, err)
		return interp.Config{Modules: []*interp.Module{tools}}
	}
	in, err := rt.NewInterpreter(ctx, configFor("nobody"))
	check(t, err)
	config, script := configFor("ada"), "[tools.user()]"

	_, err = interp.Run[any](ctx, in, "import asyncio, json, tools\nawait asyncio.sleep(0)") // the await prepares the loop
	check(t, err)
	template, err := rt.NewTemplate(ctx, in)
	check(t, err)

	child, err := template.NewInterpreter(ctx, config) // with this script's tools, scratch folder and budgets
	check(t, err)
	defer child.Close()
	result, err := interp.Run[json.RawMessage](ctx, child, script)
	check(t, err)
	want(t, string(result), `["ada"]`)
}
