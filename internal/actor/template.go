package actor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/gc"
	"github.com/subpy/subpy/internal/modules/posix"
	"github.com/subpy/subpy/internal/modules/signal"
	"github.com/subpy/subpy/internal/modules/sys"
	pytime "github.com/subpy/subpy/internal/modules/time"
)

// A Template is a frozen copy of an actor's interpreter, from which others start. Any goroutine may use it.
type Template struct {
	runtime *Runtime
	image   atomic.Pointer[object.Image] // nil once it is closed
	options settings.Options

	switchInterval time.Duration
}

// templateTotals are a runtime's counts of templates.
type templateTotals struct{ open, bytes, copies atomic.Int64 }

// NewTemplate freezes a's interpreter, after the request in hand. What cannot be copied gives an [*object.Refusal].
func (rt *Runtime) NewTemplate(ctx context.Context, a *Actor) (*Template, error) {
	if a.runtime != rt || a.profile != nil {
		return nil, errors.New("only an interpreter that this runtime made for Go can be a template")
	}
	var tpl *Template
	err := a.Do(ctx, func(t *object.Thread) (err error) {
		tpl, err = Freeze(t)
		return err
	})
	return tpl, err
}

// Freeze is NewTemplate from inside a request.
func Freeze(t *object.Thread) (*Template, error) {
	a := Owning(t)
	image, err := a.freeze(t)
	if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
		return nil, stop.Cause
	} else if err != nil {
		return nil, err
	}
	tpl := &Template{runtime: a.runtime, options: t.Interp.Options, switchInterval: t.Turn.SwitchInterval()}
	tpl.image.Store(image)
	a.runtime.templates.open.Add(1)
	a.runtime.templates.bytes.Add(image.Size())
	return tpl, nil
}

func (a *Actor) freeze(t *object.Thread) (*object.Image, error) {
	if t != a.main || vm.Depth(t) > 0 {
		return nil, &object.Refusal{What: "a call in progress"}
	}
	collector.Collect(t) // a file that was dropped is not open
	posix.BeforeFork(t)
	defer posix.AfterFork(t)
	sys.Flush(t)
	defer Faces.ParkLoop(t)()
	image, err := t.Freeze()
	switch {
	case err != nil:
		return nil, err
	case len(t.Interp.Threads) > 1:
		return nil, &object.Refusal{What: "a running thread"}
	case a.family != nil && len(a.family.listChildren()) > 0:
		return nil, &object.Refusal{What: "an interpreter that a script made"}
	case a.family != nil && len(a.family.exchange.Queues())+len(a.family.exchange.Channels()) > 0:
		return nil, &object.Refusal{What: "a queue or channel between interpreters"}
	case t.Interp.Host.Process.HasChildren():
		return nil, &object.Refusal{What: "a child process that it has not waited for"}
	}
	for _, fd := range t.Interp.Host.Descriptors.Numbers() {
		if fd > syscall.Stderr && !t.Interp.Host.Process.Owned() { // the command and its copy both inherit the process's
			return nil, &object.Refusal{What: fmt.Sprintf("descriptor %d open", fd)}
		}
	}
	return image, nil
}

// Close lets go of the image, which lasts as long as any copy. It may be called again.
func (tpl *Template) Close() {
	if image := tpl.image.Swap(nil); image != nil {
		tpl.runtime.templates.open.Add(-1)
		tpl.runtime.templates.bytes.Add(-image.Size())
	}
}

// Start returns a new actor with a copy of the template's heap, and the rights that c gives.
func (tpl *Template) Start(ctx context.Context, c Config) (*Actor, error) {
	if c.image = tpl.image.Load(); c.image == nil {
		return nil, fmt.Errorf("the template is closed: %w", ErrClosed)
	}
	own := c.Options
	if err := tpl.checkOptions(own); err != nil {
		return nil, fmt.Errorf("configuring the interpreter: %w", err)
	}
	c.Options, c.isEager = tpl.options, own.XFlag("eagercopy")
	a, err := tpl.runtime.Start(c)
	if err != nil {
		return nil, err
	}
	tpl.runtime.templates.copies.Add(1)
	err = a.setUp(ctx, func(t *object.Thread) error {
		if err := importlib.Adopt(t, tpl.runtime.imports, a.imports); err != nil {
			return err
		}
		takeOwnOptions(t, own)
		t.Turn.SetSwitchInterval(tpl.switchInterval)
		gc.AfterCopy(t)
		if signals := t.Interp.Host.Signals; signals.OwnsProcess() {
			signals.TakeOver()
		}
		signal.AfterCopy(t)
		pytime.AfterCopy(t)
		return posix.AfterForkInChild(t)
	})
	if err != nil {
		a.Close()
		return nil, fmt.Errorf("starting the interpreter: %w", err)
	}
	return a, nil
}

// checkOptions refuses those that would have changed how the template ran, unless it had them too.
func (tpl *Template) checkOptions(own settings.Options) error {
	binding := func(options []string) []string {
		return slices.DeleteFunc(slices.Clone(options), func(option string) bool { return option == "eagercopy" })
	}
	for _, option := range []struct {
		name           string
		own, inherited any
	}{
		{"Optimize", own.Optimize, tpl.options.Optimize},
		{"Warnings", own.WarnOptions, tpl.options.WarnOptions},
		{"X", binding(own.XOptions), binding(tpl.options.XOptions)},
		{"Site", !own.NoSite, !tpl.options.NoSite},
		{"Executable", own.Executable, tpl.options.Executable},
	} {
		v := reflect.ValueOf(option.own)
		if isSet := !v.IsZero() && (v.Kind() != reflect.Slice || v.Len() > 0); isSet && !reflect.DeepEqual(option.own, option.inherited) {
			return fmt.Errorf("the option %s is %v, and a copy can only have its template's, %v", option.name, option.own, option.inherited)
		}
	}
	return nil
}

// takeOwnOptions gives a copy its own arguments, and puts the folders that the template did not have first on sys.path.
func takeOwnOptions(t *object.Thread, own settings.Options) {
	options := &t.Interp.Options
	if len(own.Argv) > 0 && !slices.Equal(own.Argv, options.Argv) {
		options.Argv = own.Argv
		t.Interp.Sys.Set(t, names.argv, sys.ListOf(t, own.Argv))
	}
	for _, entry := range slices.Backward(own.Path) {
		if !slices.Contains(options.Path, entry) {
			options.Path = slices.Concat([]string{entry}, options.Path)
			InsertPath(t, entry)
		}
	}
	if own.ScriptDir != "" && own.ScriptDir != options.ScriptDir {
		LeadPath(t, own.ScriptDir)
	}
}

// setUp is Do for a job that is part of starting, and so no call. Its exception becomes a plain error.
func (a *Actor) setUp(ctx context.Context, run Job) error {
	err := a.Do(ctx, func(t *object.Thread) error {
		err := run(t)
		sys.Flush(t)
		if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
			return stop.Cause
		} else if err != nil {
			return errors.New(err.Error())
		}
		return nil
	})
	a.runtime.calls.Add(-a.calls.Swap(0))
	return err
}
