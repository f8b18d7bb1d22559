package interp_test

import (
	"context"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
)

type cart struct {
	sync.Mutex
	Secret string
	total  int
}

func (c *cart) Add(price, count int) *cart         { c.total += price * count; return c }
func (c *cart) Total(context.Context) int          { return c.total }
func (c *cart) Import(other *cart)                 { c.total += other.total }
func (c *cart) Split() []*cart                     { return []*cart{{Secret: c.Secret}} }
func (c *cart) Each(visit func(*cart) error) error { return visit(c) }
func (c *cart) EmptyAll()                          { c.total = 0 }
func (c *cart) Fail() error                        { return errMissing }

func TestExposedObjectShowsItsMethodsAndNothingElse(t *testing.T) {
	own, guest := &cart{Secret: "s3cret"}, &cart{Secret: "s3cret", total: 5}
	in := startTools(t, map[string]any{
		"cart": interp.Expose(own).
			Describe("Add", interp.Func{Params: []string{"price", "count"}, Defaults: map[string]any{"count": 1}, Doc: "Adds."}).
			Describe("total", interp.Func{Async: true}),
		"guest":   interp.Expose(guest, "Total", "split"),
		"echo":    func(v any) any { return v },
		"current": func() *cart { return own },
		"Missing": interp.Exception{Is: errMissing},
	})
	run[any](t, in, `
import copy, gc, pickle, pydoc
cart, guest = host.cart, host.guest
public = lambda v: [name for name in dir(v) if not name.startswith("__")]
assert public(cart) == ["add", "each", "empty_all", "fail", "import_", "split", "total"], public(cart)
assert public(guest) == public(guest.split()[0]) == public(host.echo(guest)) == ["split", "total"]
assert cart.add(2, count=3).add(1) == cart == host.current() != guest and len({cart, host.echo(cart)}) == 1
cart.import_(guest)
assert await cart.total() == 12 and guest.total() == 5
seen = []
cart.each(seen.append)
assert seen == [cart] and repr(cart) == "<Go object Cart>"
assert str(inspect.signature(cart.add)) == "(price, count=1)" and inspect.iscoroutinefunction(cart.total)
assert "add(self, price, count=1)\n |      Adds." in pydoc.plaintext.document(type(cart))
with raises(host.Missing): cart.fail()

for name in "Secret", "secret", "Mutex", "mutex", "unlock", "__dict__", "Add":
    with raises(AttributeError): getattr(cart, name)
with raises(AttributeError): cart.secret = 1
with raises(TypeError, "needs a Go object that has that method"): type(cart).empty_all(guest)
with raises(TypeError, "needs a Go object that has that method"): type(cart).empty_all()
guest.__class__ = type(cart)
with raises(TypeError, "needs a Go object that has that method"): guest.empty_all()
for forge in type(cart), lambda: object.__new__(type(cart)), lambda: copy.copy(cart), lambda: pickle.dumps(cart):
    with raises((TypeError, pickle.PicklingError)): forge()
assert all(isinstance(v, type) for v in gc.get_referents(cart))`)
	if got := run[*cart](t, in, "cart"); got != own {
		t.Errorf("got %p, want %p", got, own)
	}
	if got := run[map[string]any](t, in, "{'guest': guest}"); got["guest"] != any(guest) {
		t.Errorf("got %v", got)
	}
	if _, err := interp.Run[filter](t.Context(), in, "cart"); err == nil {
		t.Error("a cart became a filter")
	}
	if got, err := interp.Call[int](t.Context(), in, "operator:call", run[*interp.Object](t, in, "lambda c: c.total()"), interp.Expose(guest)); got != 5 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestCopiesOfATemplateUseTheirOwnTools(t *testing.T) {
	members := func(c *cart) map[string]any {
		all := failingMembers()
		all["cart"], all["total"] = interp.Expose(c), async(c.Total)
		all["lend"] = func() interp.Exposed { return interp.Expose(c) }
		return all
	}
	shared1 := toolsConfig(t, members(&cart{total: 1}))
	in := start(t, shared1, preamble+"from host import cart, total, Missing\nadd, lent = cart.add, host.lend()")
	run[any](t, in, "await total()")
	rt, _ := shared()
	template, err := rt.NewTemplate(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	defer template.Close()
	copyWith := func(c interp.Config) *interp.Interpreter {
		child, err := template.NewInterpreter(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { child.Close() })
		return child
	}
	const use = `
with raises(Missing): host.fail(0)
with raises(RuntimeError, "its copies cannot use it"): lent.total()
add(10, 1)
cart.total() + host.cart.total() + await total() + await host.total()`
	if got := run[int](t, copyWith(toolsConfig(t, members(&cart{total: 2}))), use); got != 4*12 {
		t.Errorf("with its own module, got %d", got)
	}
	if got := run[int](t, copyWith(shared1), use); got != 4*11 {
		t.Errorf("with the template's module, got %d", got)
	}
	run[any](t, copyWith(interp.Config{}), `
with raises(RuntimeError, "has no such Go object"): add(1, 1)
with raises(RuntimeError, "has no such Go function"): await total()`)
}
