// Package tracemalloc is the module _tracemalloc, for tools that import it in case they are asked to measure.
// Go allocates the objects, so tracing cannot be started.
package tracemalloc

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _tracemalloc.
var Module = &object.ModuleDef{Name: "_tracemalloc", Doc: "The state of tracemalloc, which is always idle.", Functions: functions}

//py:function start(nframe=1, /)
func start(t *object.Thread, _ int) error {
	return t.Errorf(object.NotImplementedError, "subpy cannot trace allocations")
}

//py:function stop()
//py:function clear_traces()
//py:function reset_peak()
func stayIdle() {}

//py:function is_tracing()
func isTracing() bool { return false }

//py:function get_traceback_limit()
func tracebackLimit() int { return 1 }

//py:function get_tracemalloc_memory()
func overhead() int { return 0 }

//py:function get_traced_memory()
func tracedMemory(t *object.Thread) object.Value { return t.Pack(object.Int(0), object.Int(0)) }

//py:function _get_traces()
func traces(t *object.Thread) *object.List { return t.NewList(nil) }

//py:function _get_object_traceback(obj, /)
func objectTraceback(object.Value) {}
