package manual

import (
	"fmt"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func TestTemplatesKeepCopiesApart(t *testing.T) {
	ctx, rt, w := t.Context(), newRuntime(t), new(strings.Builder)
	in, err := rt.NewInterpreter(ctx, interp.Config{})
	check(t, err)
	err = in.Exec(ctx, `
import json
basket = ["tea"]

def add(item):
    basket.append(item)
    return json.dumps(basket)
`)
	check(t, err)
	template, err := rt.NewTemplate(ctx, in) // in goes on unchanged, and may be closed
	check(t, err)
	defer template.Close()

	for _, item := range []string{"cake", "jam"} {
		child, err := template.NewInterpreter(ctx, interp.Config{Limits: interp.Limits{Memory: 16 << 20}})
		check(t, err)
		basket, err := interp.Call[string](ctx, child, "add", item)
		check(t, err)
		fmt.Fprintln(w, basket) // ["tea", "cake"], and then ["tea", "jam"]
		err = child.Close()
		check(t, err)
	}
	want(t, w.String(), `["tea", "cake"]`+"\n"+`["tea", "jam"]`+"\n")
}

// templatesOfBlock returns a template that has run the page's Python block with some text in it.
func templatesOfBlock(t *testing.T, config interp.Config, text string) *runtime.Template {
	const page = "docs/templates.md"
	ctx, rt := t.Context(), newRuntime(t)
	in, err := rt.NewInterpreter(ctx, config)
	check(t, err)
	for _, block := range codeBlock.FindAllStringSubmatch(read(t, page)[page], -1) {
		if block[1] == "python" && strings.Contains(block[2], text) {
			check(t, in.Exec(ctx, block[2]))
		}
	}
	template, err := rt.NewTemplate(ctx, in)
	check(t, err)
	t.Cleanup(func() { check(t, template.Close()) })
	return template
}

func TestTemplatesKeepAValueImportedFromAGoModule(t *testing.T) {
	configFor := func(tenant string) interp.Config {
		host, err := interp.NewModule("host", map[string]any{"tenant": tenant, "lookup": func(int) string { return tenant }})
		check(t, err)
		return interp.Config{Modules: []*interp.Module{host}}
	}
	child, err := templatesOfBlock(t, configFor("template"), "import host").NewInterpreter(t.Context(), configFor("copy"))
	check(t, err)
	seen, err := interp.Eval[[3]string](t.Context(), child, "host.tenant, tenant, lookup(7)")
	check(t, err)
	want(t, seen, [3]string{"copy", "template", "copy"})
}

func TestTemplatesRunAForkHookInEachCopy(t *testing.T) {
	template, keys := templatesOfBlock(t, interp.Config{}, "register_at_fork"), map[string]bool{}
	for _, options := range []interp.Options{{}, {X: []string{"eagercopy"}}} {
		child, err := template.NewInterpreter(t.Context(), interp.Config{Options: options})
		check(t, err)
		key, err := interp.Eval[string](t.Context(), child, "key.hex()")
		check(t, err)
		keys[key] = true
	}
	want(t, len(keys), 2)
}
