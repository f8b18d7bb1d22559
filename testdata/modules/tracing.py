import cProfile
import io
import pdb
import sys
import threading
from contextlib import contextmanager

from checks import raises

monitoring = sys.monitoring
E = monitoring.events


class Recorder:
    """A trace function that lists the events of one function, with lines counted from its def."""

    def __init__(self, function):
        self.code, self.events = function.__code__, []

    def __call__(self, frame, event, arg):
        if frame.f_code is self.code:
            self.events.append((event, frame.f_lineno - self.code.co_firstlineno))
            return self


@contextmanager
def tracing(function):
    sys.settrace(function)
    try:
        yield function
    finally:
        sys.settrace(None)


@contextmanager
def tool(event, callback):
    monitoring.use_tool_id(3, "test")
    monitoring.register_callback(3, event, callback)
    try:
        yield 3
    finally:
        monitoring.free_tool_id(3)


def test_lines_exceptions_and_returns_are_traced():
    def f():
        try:
            raise KeyError
        except KeyError:
            return 1

    with tracing(Recorder(f)) as r:
        f()
    assert r.events == [("call", 0), ("line", 1), ("line", 2), ("exception", 2), ("line", 3), ("line", 4), ("return", 4)]


def test_tracing_starts_in_the_middle_of_an_expression():
    class Starter:
        def start(self, *_):
            sys._getframe(1).f_trace = r
            sys.settrace(r)
            return False

        __call__ = __bool__ = __add__ = __lt__ = __getitem__ = __getattr__ = start

    for use in "s()", "s + 1", "s[0]", "s.x", "(1 if s else 0)", "(1 if s < 1 else 0)", "not not s":
        scope = {}
        exec(f"def f(a, s):\n b = [a, 'c', 7, {use}]\n return b", scope)
        with tracing(None):
            r = Recorder(scope["f"])
            assert scope["f"](5, Starter()) == [5, "c", 7, 0]
        assert r.events == [("line", 2), ("return", 2)], use


def test_the_store_after_tracing_starts_is_traced():
    def start():
        caller = sys._getframe(1)
        caller.f_trace = lambda frame, event, arg: seen.append((event, "x" in frame.f_locals))
        sys.settrace(lambda *_: None)
        caller.f_trace_opcodes = True

    def f():
        x = start()
        return x

    seen = []
    with tracing(None):
        f()
    assert seen[:2] == [("opcode", False), ("line", True)]


def test_a_suspended_generator_is_traced_when_resumed():
    def g(a):
        b = a, (yield)
        yield b

    running = g(1)
    next(running)
    with tracing(Recorder(g)) as r:
        assert running.send(2) == (1, 2)
    assert r.events == [("call", 1), ("line", 2), ("return", 2)]


def test_a_trace_function_that_raises_is_removed():
    def f():
        try:
            result = "not raised"
        except KeyError:
            result = sys.gettrace()
        return result

    def fail(frame, event, arg):
        if frame.f_lineno == f.__code__.co_firstlineno + 2:
            raise KeyError
        return fail

    with tracing(fail):
        assert f() is None


def jump(function, source, target):
    def jumper(frame, event, arg):
        first = function.__code__.co_firstlineno
        if frame.f_code is function.__code__ and event == "line" and frame.f_lineno == first + source:
            frame.f_lineno = first + target
        return jumper

    with tracing(jumper):
        return function([], None)


def test_a_jump_can_leave_a_loop_but_not_enter_it():
    def f(seen, i):
        for i in 1, 2:
            seen.append(i)
        return seen

    assert jump(f, 2, 3) == []
    with raises(ValueError):
        jump(f, 1, 2)


def test_the_profile_function_sees_builtins():
    events = []
    sys.setprofile(lambda frame, event, arg: events.append((event, arg.__name__)))
    [].append(1)
    sys.setprofile(None)
    assert events == [("c_call", "append"), ("c_return", "append"), ("c_call", "setprofile")]


def test_a_waiting_thread_gets_the_trace_function_of_all_threads():
    def f():
        pass

    go = threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and f())
    thread.start()
    with tracing(None):
        sys._settraceallthreads(r := Recorder(f))
        go.set()
        thread.join()
    assert r.events == [("call", 0), ("line", 1), ("return", 1)]


def test_a_disabled_event_stays_off_until_a_restart():
    def f():
        pass

    lines = []
    with tool(E.LINE, lambda code, line: lines.append(line) or monitoring.DISABLE) as tool_id:
        monitoring.set_local_events(tool_id, f.__code__, E.LINE)
        f()
        f()
        assert len(lines) == 1
        monitoring.restart_events()
        f()
    f()
    assert len(lines) == 2


def test_branch_events_are_those_of_co_branches():
    def f(items):
        for item in items:
            if item:
                pass

    seen = set()
    with tool(E.BRANCH, lambda code, source, target: seen.add((source, target))) as tool_id:
        monitoring.set_local_events(tool_id, f.__code__, E.BRANCH_LEFT | E.BRANCH_RIGHT)
        f([0, 1])
    assert seen == {(source, target) for source, *targets in f.__code__.co_branches() for target in targets}


def test_pdb_steps_and_changes_a_variable():
    def f(debugger):
        x = 1
        debugger.set_trace()
        x += 1
        return x

    for backend in "settrace", "monitoring":
        commands, output = io.StringIO("n\nn\np x\n!x = 40\nc\n"), io.StringIO()
        assert f(pdb.Pdb(stdin=commands, stdout=output, nosigint=True, readrc=False, backend=backend)) == 40
        assert "(Pdb) 2\n" in output.getvalue()


def test_cprofile_counts_recursive_calls_and_builtins():
    def f(n):
        return n and abs(f(n - 1))

    with cProfile.Profile() as profile:
        f(3)
    counts = {entry.code: (entry.callcount, entry.reccallcount) for entry in profile.getstats()}
    assert counts[f.__code__] == (4, 3)
    assert counts["<built-in method builtins.abs>"] == (3, 0)
