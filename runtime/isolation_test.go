package runtime_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
)

const isolationPrelude = `
import _signal, _thread, abc, atexit, builtins, codecs, csv, decimal, gc, json, math, os, random, socket, sys, threading, time, warnings
def fails(call, *args):
    try: call(*args)
    except Exception: return True
    return False
def audited():
    sys.heard = False
    sys.audit("probe")
    return sys.heard
`

// stateChanges pairs each change with an expression that is true only where it was made.
var stateChanges = [][2]string{
	{"sys.modules['mine'] = sys", "'mine' in sys.modules"},
	{"csv.register_dialect('mine')", "'mine' in csv.list_dialects()"},
	{"csv.field_size_limit(7)", "csv.field_size_limit() == 7"},
	{"socket.setdefaulttimeout(7)", "socket.getdefaulttimeout() == 7"},
	{"builtins.mine = builtins.abs = 1", "hasattr(builtins, 'mine') or builtins.abs == 1"},
	{"sys.mine = 1", "hasattr(sys, 'mine')"},
	{"sys.implementation.mine = 1", "hasattr(sys.implementation, 'mine')"},
	{"sys.path.append('mine')", "'mine' in sys.path"},
	{"sys.path_hooks.append(int)", "int in sys.path_hooks"},
	{"sys.path_importer_cache['mine'] = None", "'mine' in sys.path_importer_cache"},
	{"sys.meta_path[-1].mine = 1", "hasattr(sys.meta_path[-1], 'mine')"},
	{"gc.disable()", "not gc.isenabled()"},
	{"gc.set_threshold(7)", "gc.get_threshold()[0] == 7"},
	{"gc.callbacks.append(max)", "max in gc.callbacks"},
	{"threading.Thread(target=threading.Event().wait, daemon=True).start()", "len(sys._current_frames()) > 1"},
	{"threading.main_thread().name = 'mine'", "threading.main_thread().name == 'mine'"},
	{"kept = sys.intern('-'.join('mine'))", "sys.intern(s := '-'.join('mine')) is not s"},
	{"warnings.simplefilter('error', EncodingWarning)", "fails(warnings.warn, '', EncodingWarning)"},
	{"atexit.register(int)", "atexit._ncallbacks() > 0"},
	{"sys.addaudithook(lambda *_: setattr(sys, 'heard', True))", "audited()"},
	{"sys.setrecursionlimit(777)", "sys.getrecursionlimit() == 777"},
	{"sys.setswitchinterval(0.5)", "sys.getswitchinterval() == 0.5"},
	{"sys.set_int_max_str_digits(777)", "sys.get_int_max_str_digits() == 777"},
	{"sys.monitoring.use_tool_id(3, 'mine')", "sys.monitoring.get_tool(3) == 'mine'"},
	{"os.chdir('/app')", "os.getcwd() == '/app'"},
	{"os.umask(0o77)", "os.umask(0o77) == 0o77"},
	{"os.environ['MINE'] = '1'", "'MINE' in os.environ or os.reload_environ() or 'MINE' in os.environ"},
	{"os.dup2(os.open('/app/file', os.O_RDONLY), 77)", "not fails(os.fstat, 77)"},
	{"codecs.register({'mine': codecs.lookup('ascii')}.get)", "not fails(codecs.lookup, 'mine')"},
	{"codecs.register_error('mine', int)", "not fails(codecs.lookup_error, 'mine')"},
	{"json.mine = math.pi = 3", "hasattr(json, 'mine') or math.pi == 3"},
	{"json.dumps.__kwdefaults__['indent'] = 1", "json.dumps([1]) != '[1]'"},
	{"decimal.getcontext().prec = 7", "decimal.getcontext().prec == 7"},
	{"random.seed(7)", "random.getstate() == random.Random(7).getstate()"},
	{"os.PathLike.register(int)", "isinstance(1, os.PathLike)"},
	{"class Mine(int): pass", "any(c.__name__ == 'Mine' for c in int.__subclasses__())"},
}

func TestNoStateIsSharedBetweenInterpreters(t *testing.T) {
	rt, c := newRuntime(t), withApp(fstest.MapFS{"file": {}})
	run := func(in *interp.Interpreter, source string) {
		if err := in.Exec(t.Context(), source); err != nil {
			t.Fatalf("%s: %v", source, err)
		}
	}
	changer, older := newInterpreter(t, rt, c), newInterpreter(t, rt, c)
	run(changer, isolationPrelude)
	run(older, isolationPrelude)
	for _, change := range stateChanges {
		run(changer, change[0])
	}
	newer := newInterpreter(t, rt, c)
	run(newer, isolationPrelude)
	for _, change := range stateChanges {
		for _, in := range []*interp.Interpreter{changer, older, newer} {
			if sees, err := interp.Eval[bool](t.Context(), in, fmt.Sprintf("bool(%s)", change[1])); sees != (in == changer) || err != nil {
				t.Errorf("after %s, interpreter %d gets %v, %v", change[0], in.ID(), sees, err)
			}
		}
	}
}
