package interp

import (
	"context"
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/contextvars"
)

// Run runs statements in the module __main__, as a cell of a notebook. If the last is an expression, it returns its value,
// and otherwise None. The source may use await outside a function, and then runs on the loop that [Call] uses.
//
// Globals, tasks and context variables last from run to run. Tracebacks call the runs "<run 1>", "<run 2>" and so on,
// and quote each one's source.
func Run[T any](ctx context.Context, in *Interpreter, source string) (T, error) {
	return evaluate[T](ctx, in.actor, func(t *object.Thread) (object.Value, error) { return runCell(t, source) })
}

//py:state
type runs struct {
	count   int
	linesOf object.Value // linecache's own _getlines_from_code, once it is replaced
}

var runsKey = object.NewStateKey[runs]()

func runCell(t *object.Thread, source string) (object.Value, error) {
	r := runsKey.Get(t)
	if r.count++; r.linesOf.IsNull() {
		r.shareSource(t)
	}
	options := frontend.Options(t, fmt.Sprintf("<run %d>", r.count), syntax.ModeExec)
	options.TopLevelAwait, options.ReturnsLast = true, true
	code, err := compileSource(t, source, options)
	if err != nil {
		return object.Null, err
	}
	result, err := runInMain(t, code)
	if err != nil || code.Flags()&bytecode.FlagCoroutine == 0 {
		return result, err
	}
	return awaitInContext(t, result)
}

// awaitInContext awaits a coroutine as if its task had the thread's context variables, and not a copy of them.
func awaitInContext(t *object.Thread, coroutine object.Value) (object.Value, error) {
	variables := contextvars.CopyContext(t)
	t.Hold(variables)
	result, err := awaiterKey.Get(t).await(t, coroutine, variables)
	if _, isSuspended := err.(*suspension); isSuspended || t.Sched.Err() != nil {
		return result, err
	}
	t.Hold(result.Or(object.None))
	t.HoldError(err)
	for variable, failure := range t.Items(variables) {
		var value object.Value
		if failure == nil {
			value, failure = t.GetItem(variables, variable)
		}
		if failure == nil {
			_, failure = t.CallMethod(variable, names.set, value)
		}
		if failure != nil {
			return object.Null, failure
		}
	}
	return result, err
}

// shareSource lets the modules traceback and inspect read the source that code keeps. Registering each run with linecache,
// as Python's prompt does, would keep its text for good. Without a standard library there is nobody to share it with.
func (r *runs) shareSource(t *object.Thread) {
	linecache, err := t.Import("linecache")
	if err != nil {
		return
	}
	t.Hold(linecache)
	if r.linesOf, err = t.GetAttr(linecache, names._getlines_from_code); err == nil {
		_ = t.SetAttr(linecache, names._getlines_from_code, t.NewBuiltin(&linecacheFunctions[0], object.Null).Value()) // a module takes any attribute
	}
}

//py:function linecache._getlines_from_code(code, /)
func linesOfCode(t *object.Thread, v object.Value) (object.Value, error) {
	code, ok := vm.AsCode(v)
	if !ok || code.Source() == "" {
		return t.Call(runsKey.Get(t).linesOf, v)
	}
	var lines []object.Value
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(code.Source())) {
		lines = append(lines, t.Text(strings.TrimSuffix(line, "\n")+"\n"))
	}
	return t.NewList(lines).Value(), nil
}
