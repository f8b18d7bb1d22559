"""Greenlets, as on CPython."""

import abc
import contextvars
import gc
import sys
import threading
import weakref

from checks import raises, subpy_only
from greenlet import GreenletExit, error, getcurrent, gettrace, greenlet, settrace


def pause(*args):
    return getcurrent().parent.switch(*args)


def started(run=pause, cls=greenlet):
    g = cls(run)
    g.switch()
    return g


def in_thread(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start()
    thread.join()
    return results[0]


def logging_exit(log):
    def run():
        try:
            pause()
        except GreenletExit:
            log.append(threading.get_ident())

    return run


def test_a_switch_returns_what_the_next_one_passes():
    def echo(*args, **kwargs):
        received = args, kwargs
        while received != "stop":
            received = pause(received)
        return "done"

    g = greenlet(echo)
    assert not g and not g.dead
    assert g.switch(1, a=2) == ((1,), {"a": 2})
    assert g and not g.dead
    assert [g.switch(), g.switch([1]), g.switch(1, 2), g.switch(a=1)] == [(), [1], (1, 2), {"a": 1}]
    assert g.switch(1, a=2) == ((1,), {"a": 2})
    assert g.switch("stop") == "done"
    assert not g and g.dead
    assert g.switch(5) == getcurrent().switch(5) == 5


def test_siblings_switch_to_each_other():
    log = []

    def play(name, other):
        for _ in range(2):
            log.append(name)
            players[other].switch("b", 0)

    players = [greenlet(play), greenlet(play)]
    players[0].switch("a", 1)
    assert log == ["a", "b", "a", "b"] and players[0].dead and not players[1].dead


def test_an_outcome_goes_to_the_nearest_living_parent():
    outer = greenlet(lambda result: result * 2)
    assert greenlet(lambda: 21, outer).switch() == 42
    assert greenlet(lambda: 1, outer).switch() == 1
    unstarted = greenlet(lambda: None)
    with raises(ZeroDivisionError):
        greenlet(lambda: 1 / 0, unstarted).switch()
    assert unstarted.dead
    with raises(AttributeError, "run"):
        greenlet(lambda: 1, greenlet()).switch()


def test_throw():
    assert type(started().throw()) is GreenletExit
    assert started().throw(GreenletExit, (1, 2)).args == (1, 2)
    unstarted = greenlet(pause)
    assert type(unstarted.throw()) is GreenletExit and unstarted.dead
    assert type(unstarted.throw()) is GreenletExit
    with raises(KeyError) as caught:
        started().throw(KeyError, "k")
    assert caught.exception.__traceback__.tb_next.tb_frame.f_code is pause.__code__
    with raises(GreenletExit):
        getcurrent().throw()
    for args, text in [((1,), "must be classes"), ((KeyError(), 1), "separate value"), ((KeyError, 1, 2), "traceback")]:
        with raises(TypeError, text):
            unstarted.throw(*args)


def test_attributes_are_checked():
    main, g = getcurrent(), greenlet(len)
    assert g.run is len and g.parent is main and main.parent is None
    for target, name, value, cls, text in [
        (g, "parent", g, ValueError, "cyclic"),
        (g, "parent", None, TypeError, "not NoneType"),
        (main, "parent", g, AttributeError, "main greenlet"),
        (started(), "run", len, AttributeError, "after the start"),
        (started(), "parent", in_thread(getcurrent), ValueError, "different thread"),
        (g, "gr_context", 1, TypeError, "Context or None"),
    ]:
        with raises(cls, text):
            setattr(target, name, value)
    assert not hasattr(started(), "run")
    assert repr(main).endswith(" current active started main>") and repr(g).endswith(" pending>")
    with raises(TypeError, "cannot serialize"):
        g.__getstate__()


def test_subclasses():
    class Doubler(greenlet):
        def __init__(self, number):
            self.number = number

        def run(self):
            return self.number * 2

    class Abstract(greenlet, abc.ABC):
        @abc.abstractmethod
        def run(self): ...

    assert Doubler(4).switch() == 8
    with raises(TypeError, "abstract"):
        Abstract()


def test_a_look_up_of_run_may_start_the_greenlet():
    class Eager(greenlet):
        is_asked = False

        @property
        def run(self):
            if not self.is_asked:
                self.is_asked = True
                self.switch()
            return pause

    assert Eager().switch("second") == "second"


def test_each_has_its_own_frames():
    g = started(lambda: pause())
    assert g.gr_frame.f_code is pause.__code__ and g.gr_frame.f_back.f_back is None
    main = getcurrent()
    assert main.gr_frame is None and greenlet(lambda: main.gr_frame).switch() is sys._getframe()
    g.switch()
    assert g.gr_frame is None


def test_each_has_its_own_handled_exception():
    def handle():
        pause(sys.exception())
        try:
            raise KeyError
        except KeyError:
            pause()
            yield sys.exception()

    g = greenlet(lambda: next(handle()))
    try:
        raise ValueError
    except ValueError as own:
        assert g.switch() is None
        g.switch()
        assert sys.exception() is own
    assert type(g.switch()) is KeyError


def test_each_has_its_own_context():
    variable = contextvars.ContextVar("variable", default=0)
    variable.set(1)
    reader = started(lambda: (variable.get(), pause()))
    assert reader.gr_context is None
    writer = started(lambda: variable.set(2))
    assert variable.get() == 1 and writer.gr_context[variable] == 2
    sharer = greenlet(variable.set)
    sharer.gr_context = getcurrent().gr_context
    sharer.switch(3)
    assert variable.get() == 3


def test_switching_from_inside_native_code():
    g = greenlet(lambda: sorted([[3], [1], [2]], key=lambda item: pause([item])))
    asked = g.switch()
    while not g.dead:
        gc.collect()
        asked = g.switch(asked)
    assert asked == [[1], [2], [3]]


def test_recursion_counts_across_greenlets():
    def descend():
        return greenlet(descend).switch()

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(60)
    try:
        with raises(RecursionError):
            descend()
    finally:
        sys.setrecursionlimit(limit)


def test_greenlets_share_their_thread():
    local = threading.local()
    local.value = 1
    assert greenlet(lambda: (threading.get_ident(), local.value)).switch() == (threading.get_ident(), 1)


def test_each_thread_has_its_own_tree():
    main = getcurrent()

    def trespass():
        with raises(error, "different thread"):
            main.switch()
        with raises(ValueError, "different thread"):
            _ = main.gr_context
        return getcurrent()

    other = in_thread(trespass)
    assert other is not main and other.dead
    with raises(error, "exited"):
        other.switch()


def test_one_that_outlives_its_thread_runs_no_more():
    log = []
    g = in_thread(lambda: started(logging_exit(log)))
    assert g.dead and not g
    del g
    gc.collect()
    assert log == []


def test_one_that_is_dropped_gets_greenlet_exit():
    class WithDel(greenlet):
        def __del__(self):
            log.append("del")

    for cls, before in (greenlet, []), (WithDel, ["del"]):
        log = []
        g = started(logging_exit(log), cls)
        reference = weakref.ref(g)
        gc.collect()
        assert log == []
        del g
        gc.collect()
        assert log == [*before, threading.get_ident()] and reference() is None


def test_one_that_another_thread_drops_is_killed_in_its_own():
    log = []
    kept = [started(logging_exit(log))]
    in_thread(lambda: (kept.clear(), gc.collect()))
    getcurrent()
    assert log == [threading.get_ident()]


def test_a_suspended_one_keeps_its_variables_alive():
    class Thing:
        pass

    def keep():
        thing = Thing()
        pause(weakref.ref(thing))

    g = greenlet(keep)
    reference = g.switch()
    gc.collect()
    assert reference() is not None
    g.switch()
    gc.collect()
    assert reference() is None


@subpy_only
def test_one_that_refers_to_itself_is_collected():
    log = []
    started(lambda: (getcurrent(), logging_exit(log)()))
    gc.collect()
    assert len(log) == 1


def test_the_tracer_sees_each_switch():
    events, main, g = [], getcurrent(), greenlet(pause)
    assert settrace(lambda event, pair: events.append((event, *pair))) is None
    g.switch()
    g.throw()
    assert settrace(None) is not None
    assert events == [("switch", main, g), ("switch", g, main), ("throw", main, g), ("switch", g, main)]


def test_a_tracer_that_fails_is_removed():
    g = started()
    settrace(lambda event, pair: 1 / 0)
    with raises(ZeroDivisionError):
        g.switch()
    assert g.dead and gettrace() is None


def test_a_profiler_follows_the_thread():
    def marker():
        pass

    calls, g = [], started(lambda: (pause(), marker()))
    sys.setprofile(lambda frame, event, arg: calls.append((event, frame.f_code.co_name)))
    g.switch()
    sys.setprofile(None)
    assert ("call", "marker") in calls
