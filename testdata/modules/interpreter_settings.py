import gc
import io
import sys

from checks import raises


def stderr_of(action):
    original, sys.stderr = sys.stderr, io.StringIO()
    try:
        action()
        return sys.stderr.getvalue()
    finally:
        sys.stderr = original


def test_handled_exception_is_visible_only_in_its_handler():
    try:
        raise KeyError(1)
    except KeyError as e:
        assert sys.exc_info() == (KeyError, e, e.__traceback__)
    assert sys.exception() is None


def test_frames_know_their_module():
    assert sys._getframe().f_code.co_name == "test_frames_know_their_module"
    assert sys._getframemodulename() == __name__
    with raises(ValueError, "not deep enough"):
        sys._getframe(10_000)


def test_excepthook_prints_the_exception():
    assert stderr_of(lambda: sys.excepthook(None, KeyError("k"), None)) == "KeyError: 'k'\n"


def test_failing_finalizer_is_reported():
    class Faulty:
        def __del__(self):
            raise ValueError("too late")

    def drop():
        Faulty()
        gc.collect()

    report = stderr_of(drop)
    assert report.startswith("Exception ignored") and report.endswith("ValueError: too late\n")


def test_digit_limit_can_be_changed():
    original = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    try:
        with raises(ValueError, "Exceeds the limit"):
            str(10**700)
    finally:
        sys.set_int_max_str_digits(original)


def test_monitoring_registers_tools():
    monitoring = sys.monitoring
    assert (monitoring.events.NO_EVENTS, monitoring.events.LINE, monitoring.events.BRANCH) == (0, 32, 1 << 18)
    monitoring.use_tool_id(3, "mine")
    assert monitoring.get_tool(3) == "mine"
    with raises(ValueError, "tool 3 is already in use"):
        monitoring.use_tool_id(3, "yours")
    monitoring.free_tool_id(3)
    assert monitoring.get_tool(3) is None
    with raises(ValueError, "invalid tool 6 (must be between 0 and 5)"):
        monitoring.get_tool(6)
