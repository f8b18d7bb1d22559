import atexit
import gc
import sys

from checks import raises


def fresh(text):
    return "".join(list(text))


def test_names_in_code_are_interned():
    code = compile("some_object.some_attribute = 'some_constant'", "", "exec")
    assert code.co_names[1] is sys.intern(fresh("some_attribute"))
    assert code.co_consts[0] is sys.intern(fresh("some_constant"))
    assert (lambda some_parameter: 0).__code__.co_varnames[0] is sys.intern(fresh("some_parameter"))


def test_code_uses_a_name_that_was_interned_before_it():
    name = sys.intern(fresh("INTERNED_FIRST").lower())
    assert eval(repr(name)) is name
    holder = type("Holder", (), {})()
    exec(f"holder.{name} = 1", {"holder": holder})
    assert next(iter(vars(holder))) is name


def test_equal_names_in_separate_code_are_one_object():
    assert eval("'twice_compiled'") is eval("('twice_compiled')")


def test_first_threshold_of_zero_stops_automatic_collection():
    old, phases = gc.get_threshold(), []
    gc.set_threshold(0, 7)
    gc.callbacks.append(lambda phase, _: phases.append(phase))
    try:
        assert gc.get_threshold()[:2] == (0, 7) and gc.isenabled()
        for _ in range(80):
            bytearray(1 << 20)
        assert phases == []
        gc.collect()
        assert phases == ["start", "stop"]
    finally:
        gc.callbacks.pop()
        gc.set_threshold(*old)


def test_exit_handlers_run_newest_first_and_once():
    calls = []
    atexit.register(calls.append, 1)
    atexit.register(calls.clear)
    atexit.register(calls.append, 2)
    atexit.unregister(calls.clear)
    atexit._run_exitfuncs()
    atexit._run_exitfuncs()
    assert calls == [2, 1]
    with raises(TypeError, "callable"):
        atexit.register(1)


def test_references_are_counted():
    item = []
    before = sys.getrefcount(item)
    holder = [item, item, {"key": item}]
    assert sys.getrefcount(item) == before + 3
    holder.clear()
    assert sys.getrefcount(item) == before


def test_platform_names_the_implementation():
    import platform

    assert platform.python_implementation().lower() == sys.implementation.name
