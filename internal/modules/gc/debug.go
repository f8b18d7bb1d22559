package gc

import (
	"fmt"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/sys"
)

const (
	debugStats         = 1
	debugCollectable   = 2
	debugUncollectable = 4 // nothing is
	debugSaveAll       = 32
)

func addConstants(add func(string, object.Value)) {
	add("DEBUG_STATS", object.Int(debugStats))
	add("DEBUG_COLLECTABLE", object.Int(debugCollectable))
	add("DEBUG_UNCOLLECTABLE", object.Int(debugUncollectable))
	add("DEBUG_SAVEALL", object.Int(debugSaveAll))
	add("DEBUG_LEAK", object.Int(debugCollectable|debugUncollectable|debugSaveAll))
}

//py:function get_debug()
func getDebug(t *object.Thread) int { return stateKey.Get(t).debug }

//py:function set_debug(flags, /)
func setDebug(t *object.Thread, flags int) {
	const needsCycles = debugCollectable | debugSaveAll
	s := stateKey.Get(t)
	if flags&needsCycles == 0 {
		t.ReportCycles(nil)
	} else if s.debug&needsCycles == 0 {
		t.ReportCycles(s.reportCycles)
	}
	s.debug = flags
}

func (s *state) reportStart(t *object.Thread) {
	if s.began = t.Turn.Now(); s.debug&debugStats != 0 {
		sys.WriteStderr(t, fmt.Sprintf("gc: collecting generation %d...\ngc: objects in each generation: 0 0 %d\ngc: objects in permanent generation: %d\n",
			s.generation, len(containers(t)), s.frozen))
	}
}

func (s *state) reportEnd(t *object.Thread, count int) {
	if s.debug&debugStats != 0 {
		sys.WriteStderr(t, fmt.Sprintf("gc: done, %d unreachable, 0 uncollectable, %.4fs elapsed\n", count, t.Turn.Now().Sub(s.began).Seconds()))
	}
}

func (s *state) reportCycles(t *object.Thread, garbage []object.Value) {
	for _, v := range garbage {
		if t.Poll() != nil {
			return
		}
		if s.debug&debugCollectable != 0 {
			sys.WriteStderr(t, fmt.Sprintf("gc: collectable <%s %#x>\n", v.TypeName(), t.Address(v)))
		}
		if s.debug&debugSaveAll != 0 {
			s.garbage.Append(t, v)
		}
	}
}
