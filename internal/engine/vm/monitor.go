package vm

import "github.com/subpy/subpy/internal/engine/object"

// Event is an event of sys.monitoring.
type Event uint8

// The events, in the order of their bits. Those before EventRaise are local: they belong to an instruction.
const (
	EventStart Event = iota
	EventResume
	EventReturn
	EventYield
	EventCall
	EventLine
	EventInstruction
	EventJump
	EventBranchLeft
	EventBranchRight
	EventStopIteration
	EventRaise
	EventHandled
	EventUnwind
	EventThrow
	EventReraise
	EventNativeReturn
	EventNativeRaise
	EventBranch
	EventCount
)

var eventNames = [EventCount]string{
	"PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT", "BRANCH_RIGHT",
	"STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE", "C_RETURN", "C_RAISE", "BRANCH",
}

func (e Event) String() string { return eventNames[e] }

// switchedBy returns the event that turns e on and off.
func (e Event) switchedBy() Event {
	if e == EventNativeReturn || e == EventNativeRaise {
		return EventCall
	}
	return e
}

// EventSet has a bit for each Event.
type EventSet int32

// normalize checks a set that a tool asks for, and replaces the events that stand for others.
func (set EventSet) normalize(t *object.Thread) (EventSet, error) {
	const results = 1<<EventNativeReturn | 1<<EventNativeRaise
	if set&results != 0 && (set&results != results || set&(1<<EventCall) == 0) {
		return 0, t.ValueErrorf("cannot set C_RETURN or C_RAISE events independently")
	}
	if set&(1<<EventBranch) != 0 {
		set |= 1<<EventBranchLeft | 1<<EventBranchRight
	}
	return set &^ (results | 1<<EventBranch), nil
}

// ToolCount is the number of tool ids.
const ToolCount = 6

// Monitor is an interpreter's sys.monitoring.
//
//py:state
type Monitor struct {
	Tools            [ToolCount]Tool
	disable, missing object.Value
	restarts         int
	active           bool // some tool has asked for events

	spy Spy `walk:"shared" copy:"reset"` // or nil
}

// Tool is a user of sys.monitoring.
type Tool struct {
	Name      object.Value // null if the id is free
	callbacks [EventCount]object.Value
	events    EventSet
	// wholeBranches says that the callback for both directions of a branch was registered as BRANCH.
	wholeBranches bool
	watchedCodes  int // how many have local events
	clears        int
}

// codeEvents is what the tools have asked of one code object. A part is void once its count of
// clears or restarts is out of date, so no list of code objects is needed.
type codeEvents struct {
	local    [ToolCount]EventSet
	clears   [ToolCount]int
	disabled map[eventSite]bool
	restarts int
}

type eventSite struct {
	offset int32
	event  Event
	tool   uint8
}

var monitorKey = object.NewStateKey[Monitor]()

// MonitorOf returns the monitor of a thread's interpreter.
func MonitorOf(t *object.Thread) *Monitor { return monitorKey.Get(t) }

// Sentinels returns DISABLE and MISSING.
func (m *Monitor) Sentinels(t *object.Thread) (disable, missing object.Value) {
	if m.disable.IsNull() {
		m.disable, m.missing = t.NewInstance(object.ObjectType), t.NewInstance(object.ObjectType)
	}
	return m.disable, m.missing
}

// Register sets a tool's callback, or removes it if that is None, and returns the one before.
func (m *Monitor) Register(id int, e Event, callback object.Value) object.Value {
	tool := &m.Tools[id]
	if e == EventBranch {
		m.Register(id, EventBranchRight, callback)
		defer func() { tool.wholeBranches = true }()
		e = EventBranchLeft
	}
	if e == EventBranchLeft || e == EventBranchRight {
		tool.wholeBranches = false
	}
	previous := tool.callbacks[e].Or(object.None)
	tool.callbacks[e] = callback
	return previous
}

// Events returns a tool's global events.
func (m *Monitor) Events(id int) EventSet { return m.Tools[id].events }

// SetEvents sets a tool's global events.
func (m *Monitor) SetEvents(t *object.Thread, id int, set EventSet) error {
	if set < 0 || set >= 1<<EventCount {
		return t.ValueErrorf("invalid event set 0x%x", uint32(set))
	}
	set, err := set.normalize(t)
	if err == nil {
		err = m.checkInUse(t, id)
	}
	if err != nil {
		return err
	}
	m.Tools[id].events = set
	m.announce(t)
	return nil
}

// LocalEvents returns a tool's events for one code object.
func (m *Monitor) LocalEvents(id int, code *Code) EventSet {
	if code.events() == nil || code.events().clears[id] != m.Tools[id].clears {
		return 0
	}
	return code.events().local[id]
}

// SetLocalEvents sets a tool's events for one code object.
func (m *Monitor) SetLocalEvents(t *object.Thread, id int, code *Code, set EventSet) error {
	set, err := set.normalize(t)
	if err != nil {
		return err
	}
	if set < 0 || set >= 1<<EventRaise {
		return t.ValueErrorf("invalid local event set 0x%x", uint32(set))
	}
	if err := m.checkInUse(t, id); err != nil {
		return err
	}
	tool, before, events := &m.Tools[id], m.LocalEvents(id, code), code.ownEvents()
	tool.watchedCodes += int(min(set, 1) - min(before, 1))
	events.local[id], events.clears[id] = set, tool.clears
	for site := range events.disabled { // an event that is turned on afresh is on everywhere
		if int(site.tool) == id && (set&^before&^tool.events)&(1<<site.event) != 0 {
			delete(events.disabled, site)
		}
	}
	m.announce(t)
	return nil
}

// Clear removes a tool's events and callbacks.
func (m *Monitor) Clear(t *object.Thread, id int) {
	m.Tools[id] = Tool{Name: m.Tools[id].Name, clears: m.Tools[id].clears + 1}
	m.announce(t)
}

// Restart turns on the events that callbacks have disabled.
func (m *Monitor) Restart() { m.restarts++ }

func (m *Monitor) checkInUse(t *object.Thread, id int) error {
	if m.Tools[id].Name.IsNull() {
		return t.ValueErrorf("tool %d is not in use", id)
	}
	return nil
}

// announce tells every thread when monitoring starts or stops.
func (m *Monitor) announce(t *object.Thread) {
	was := m.active
	m.active = false
	for i := range m.Tools {
		m.active = m.active || m.Tools[i].events != 0 || m.Tools[i].watchedCodes > 0
	}
	if m.active != was {
		for _, thread := range t.Interp.Threads {
			stackOf(thread).watchersChanged(t)
		}
	}
}

func (c *Code) ownEvents() *codeEvents {
	if c.events() == nil {
		c.watched().events = new(codeEvents)
	}
	return c.events()
}

// wants reports whether a tool is to be told of an event.
func (m *Monitor) wants(code *Code, site eventSite) bool {
	id := int(site.tool)
	if (m.Tools[id].events|m.LocalEvents(id, code))&(1<<site.event) == 0 {
		return false
	}
	return code.events() == nil || code.events().restarts != m.restarts || !code.events().disabled[site]
}

// notify calls the tools' callbacks with code, then where, then details.
func (m *Monitor) notify(t *object.Thread, code *Code, e Event, offset, where int, details []object.Value) error {
	for id := ToolCount - 1; id >= 0; id-- {
		tool, site := &m.Tools[id], eventSite{int32(offset), e.switchedBy(), uint8(id)}
		if tool.callbacks[e].IsAbsent() || !m.wants(code, site) {
			continue
		}
		result, err := t.Call(tool.callbacks[e], append([]object.Value{code.Value(), object.Int(where)}, details...)...)
		switch {
		case err != nil:
			return err
		case result != m.disable:
		case e >= EventRaise:
			tool.callbacks[e] = object.Null
			return t.ValueErrorf("Cannot disable %s events. Callback removed.", e.String())
		case tool.wholeBranches && (e == EventBranchLeft || e == EventBranchRight):
			m.disableAt(code, eventSite{site.offset, EventBranchLeft, site.tool})
			m.disableAt(code, eventSite{site.offset, EventBranchRight, site.tool})
		default:
			m.disableAt(code, site)
		}
	}
	return nil
}

func (m *Monitor) disableAt(code *Code, site eventSite) {
	events := code.ownEvents()
	if events.disabled == nil || events.restarts != m.restarts {
		events.disabled, events.restarts = map[eventSite]bool{}, m.restarts
	}
	events.disabled[site] = true
}
