package sys

import (
	"math/bits"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

var monitoringModule = &object.ModuleDef{Name: "sys.monitoring", Functions: monitoringFunctions, Constants: addToolIDs}

func addToolIDs(add func(string, object.Value)) {
	add("DEBUGGER_ID", object.Int(0))
	add("COVERAGE_ID", object.Int(1))
	add("PROFILER_ID", object.Int(2))
	add("OPTIMIZER_ID", object.Int(5))
}

func buildMonitoring(t *object.Thread, _ *object.Module) (object.Value, error) {
	events := t.NewNamespace().Value()
	for e := range vm.EventCount {
		t.SetOwnAttr(events, t.InternText(e.String()), object.Int(1<<int(e)))
	}
	t.SetOwnAttr(events, names.NO_EVENTS, object.Int(0))
	m := monitoringModule.Create(t)
	m.Set(t, names.events, events)
	disable, missing := vm.MonitorOf(t).Sentinels(t)
	m.Set(t, names.DISABLE, disable)
	m.Set(t, names.MISSING, missing)
	return m.Value(), nil
}

type toolID int

func toToolID(t *object.Thread, v object.Value) (toolID, error) {
	id, err := t.ToInt32(v)
	if err == nil && (id < 0 || id >= vm.ToolCount) {
		err = t.ValueErrorf("invalid tool %d (must be between 0 and %d)", id, vm.ToolCount-1)
	}
	return toolID(id), err
}

//py:function monitoring.use_tool_id(tool_id, name, /)
func useToolID(t *object.Thread, id toolID, name object.Value) error {
	tool := &vm.MonitorOf(t).Tools[id]
	switch {
	case !name.IsA(object.StrType):
		return t.ValueErrorf("tool name must be a str")
	case !tool.Name.IsNull():
		return t.ValueErrorf("tool %d is already in use", id)
	}
	tool.Name = name
	return nil
}

//py:function monitoring.free_tool_id(tool_id, /)
func freeToolID(t *object.Thread, id toolID) {
	clearToolID(t, id)
	vm.MonitorOf(t).Tools[id].Name = object.Null
}

//py:function monitoring.clear_tool_id(tool_id, /)
func clearToolID(t *object.Thread, id toolID) { vm.MonitorOf(t).Clear(t, int(id)) }

//py:function monitoring.get_tool(tool_id, /)
func getTool(t *object.Thread, id toolID) object.Value {
	return vm.MonitorOf(t).Tools[id].Name.Or(object.None)
}

//py:function monitoring.register_callback(tool_id, event, func, /)
func registerCallback(t *object.Thread, id toolID, event int32, callback object.Value) (object.Value, error) {
	if bits.OnesCount32(uint32(event)) != 1 {
		return object.Null, t.ValueErrorf("The callback can only be set for one event at a time")
	}
	e := vm.Event(bits.TrailingZeros32(uint32(event)))
	if e >= vm.EventCount {
		return object.Null, t.ValueErrorf("invalid event %d", event)
	}
	if err := t.Audit("sys.monitoring.register_callback", callback); err != nil {
		return object.Null, err
	}
	return vm.MonitorOf(t).Register(int(id), e, callback), nil
}

//py:function monitoring.get_events(tool_id, /)
func getEvents(t *object.Thread, id toolID) int { return int(vm.MonitorOf(t).Events(int(id))) }

//py:function monitoring.set_events(tool_id, event_set, /)
func setEvents(t *object.Thread, id toolID, set int32) error {
	return vm.MonitorOf(t).SetEvents(t, int(id), vm.EventSet(set))
}

func monitoredCode(t *object.Thread, v object.Value) (*vm.Code, error) {
	code, ok := vm.AsCode(v)
	if !ok {
		return nil, t.TypeErrorf("code must be a code object")
	}
	return code, nil
}

//py:function monitoring.get_local_events(tool_id, code, /)
func getLocalEvents(t *object.Thread, id toolID, v object.Value) (int, error) {
	code, err := monitoredCode(t, v)
	if err != nil {
		return 0, err
	}
	return int(vm.MonitorOf(t).LocalEvents(int(id), code)), nil
}

//py:function monitoring.set_local_events(tool_id, code, event_set, /)
func setLocalEvents(t *object.Thread, id toolID, v object.Value, set int32) error {
	code, err := monitoredCode(t, v)
	if err != nil {
		return err
	}
	return vm.MonitorOf(t).SetLocalEvents(t, int(id), code, vm.EventSet(set))
}

//py:function monitoring.restart_events()
func restartEvents(t *object.Thread) { vm.MonitorOf(t).Restart() }

//py:function monitoring._all_events()
func allEvents(t *object.Thread) (*object.Dict, error) {
	toolsByEvent := t.NewDict()
	for e := range vm.EventCount {
		tools := 0
		for id := range vm.ToolCount {
			tools |= int(vm.MonitorOf(t).Events(id)>>e&1) << id
		}
		if tools == 0 {
			continue
		}
		if err := toolsByEvent.Set(t, t.Text(e.String()), object.Int(tools)); err != nil {
			return nil, err
		}
	}
	return toolsByEvent, nil
}
