package sys

import "github.com/subpy/subpy/internal/object"

// monitoringModule names the events and keeps the register of tools. It cannot deliver events.
var monitoringModule = &object.ModuleDef{Name: "sys.monitoring", Functions: monitoringFunctions, Constants: addToolIDs}

// eventNames lists the events by their bit.
var eventNames = [...]string{
	"PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT", "BRANCH_RIGHT",
	"STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE", "C_RETURN", "C_RAISE", "BRANCH",
}

const toolCount = 6

//py:state
type monitoringState struct {
	toolNames [toolCount]object.Value // null for a free id
}

var monitoringKey = object.NewStateKey[monitoringState]()

func addToolIDs(add func(string, object.Value)) {
	add("DEBUGGER_ID", object.Int(0))
	add("COVERAGE_ID", object.Int(1))
	add("PROFILER_ID", object.Int(2))
	add("OPTIMIZER_ID", object.Int(5))
}

func buildMonitoring(t *object.Thread, _ *object.Module) (object.Value, error) {
	events := t.NewNamespace().Value()
	for bit, name := range eventNames {
		t.SetOwnAttr(events, t.InternText(name), object.Int(1<<bit))
	}
	t.SetOwnAttr(events, names.NO_EVENTS, object.Int(0))
	m := monitoringModule.Create(t)
	m.Set(t, names.events, events)
	m.Set(t, names.DISABLE, t.NewInstance(object.ObjectType))
	m.Set(t, names.MISSING, t.NewInstance(object.ObjectType))
	return m.Value(), nil
}

type toolID int

func toToolID(t *object.Thread, v object.Value) (toolID, error) {
	id, err := t.ToInt32(v)
	if err == nil && (id < 0 || id >= toolCount) {
		err = t.ValueErrorf("invalid tool %d (must be between 0 and %d)", id, toolCount-1)
	}
	return toolID(id), err
}

//py:function monitoring.use_tool_id(tool_id, name, /)
func useToolID(t *object.Thread, id toolID, name object.Value) error {
	s := monitoringKey.Get(t)
	switch {
	case !name.IsA(object.StrType):
		return t.ValueErrorf("tool name must be a str")
	case !s.toolNames[id].IsNull():
		return t.ValueErrorf("tool %d is already in use", id)
	}
	s.toolNames[id] = name
	return nil
}

//py:function monitoring.free_tool_id(tool_id, /)
func freeToolID(t *object.Thread, id toolID) { monitoringKey.Get(t).toolNames[id] = object.Null }

//py:function monitoring.get_tool(tool_id, /)
func getTool(t *object.Thread, id toolID) object.Value {
	return monitoringKey.Get(t).toolNames[id].Or(object.None)
}

//py:function monitoring.clear_tool_id(*args)
//py:function monitoring.register_callback(*args)
//py:function monitoring.get_events(*args)
//py:function monitoring.set_events(*args)
//py:function monitoring.get_local_events(*args)
//py:function monitoring.set_local_events(*args)
//py:function monitoring.restart_events(*args)
func monitorEvents(t *object.Thread, _ []object.Value) error {
	return t.Errorf(object.NotImplementedError, "subpy does not deliver monitoring events")
}
