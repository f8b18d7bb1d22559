package main

// To test templates, the command can run any program in a copy. See docs/development.md.

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/sys"
)

//go:embed leading_imports.py
var leadingImports string

// A copyPlan says how a program is run in a copy. With no mode, it is not.
type copyPlan struct{ mode, setup string }

// takeCopyPlan removes its variables from the environment, so that neither the program nor its children see them.
func takeCopyPlan() copyPlan {
	take := func(name string) string {
		defer os.Unsetenv(name)
		return os.Getenv(name)
	}
	return copyPlan{take("SUBPY_COPY"), cmp.Or(take("SUBPY_COPY_SETUP"), leadingImports)}
}

// start returns the interpreter that will run the program.
func (inv *invocation) start(rt *actor.Runtime) (*actor.Actor, error) {
	config := inv.config
	switch inv.plan.mode {
	case "":
		return rt.Start(config)
	case "eager":
		config.Options.XOptions = append(slices.Clip(config.Options.XOptions), "eagercopy")
	case "lazy":
	default:
		return nil, fmt.Errorf("SUBPY_COPY must be lazy or eager, not %q", inv.plan.mode)
	}
	template, err := inv.makeTemplate(rt)
	if err != nil {
		return nil, fmt.Errorf("making a template: %w", err)
	}
	return template.Start(context.Background(), config)
}

// makeTemplate leaves its interpreter open, since closing that would run the program's exit handlers.
func (inv *invocation) makeTemplate(rt *actor.Runtime) (*actor.Template, error) {
	config := inv.config
	config.IsMain = false
	source, err := rt.Start(config)
	if err != nil {
		return nil, err
	}
	err = source.Do(context.Background(), func(t *object.Thread) error {
		defer sys.Flush(t)
		p := &program{invocation: inv, t: t}
		if status := p.statusOf(p.setUpTemplate()); status != 0 {
			return exitError(status)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rt.NewTemplate(context.Background(), source)
}

// setUpTemplate runs the plan's code in a namespace of its own, with the program's folder on sys.path.
func (p *program) setUpTemplate() error {
	t := p.t
	if err := p.prepare(); err != nil {
		return err
	}
	folder, _ := filepath.Abs(".")
	if p.kind == fromFile {
		folder, _ = filepath.Abs(filepath.Dir(p.source))
	}
	actor.InsertPath(t, folder)
	p.globals = t.NewDict()
	text := t.FSDecode(p.plan.setup)
	t.Hold(p.globals.Value(), text)
	code, err := frontend.Compile(t, text, frontend.Options(t, "<template>", syntax.ModeExec))
	if err == nil {
		err = p.exec(code)
	}
	if err == nil {
		_, err = t.CallMethod(t.Interp.Sys.Get(names.path), names.remove, t.FSDecode(folder))
	}
	return err
}
