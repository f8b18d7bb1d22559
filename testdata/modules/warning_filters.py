import types
import warnings

from checks import raises


def shown(action, issue):
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter(action)
        issue()
    return log


def test_actions_decide_how_often_a_warning_shows():
    def issue():
        for _ in range(2):
            warnings.warn("careful")
            warnings.warn("careful")

    counts = {action: len(shown(action, issue)) for action in ("always", "default", "once", "ignore")}
    assert counts == {"always": 4, "default": 2, "once": 1, "ignore": 0}
    with raises(UserWarning, "careful"):
        shown("error", issue)


def test_stack_level_blames_a_caller():
    def library():
        warnings.warn(FutureWarning("old"), stacklevel=2)

    def caller():
        library()

    (warning,) = shown("always", caller)
    assert (warning.category, warning.lineno) == (FutureWarning, caller.__code__.co_firstlineno + 1)


def test_category_must_be_a_warning():
    with raises(TypeError, "must be a Warning subclass"):
        warnings.warn("x", int)


def test_module_globals_lead_to_the_loader():
    def issue(**module_globals):
        warnings.warn_explicit("careful", UserWarning, "m.py", 1, module_globals={"__name__": "m", **module_globals})

    asked = []
    spec = types.SimpleNamespace(loader=types.SimpleNamespace(get_source=asked.append))
    assert len(shown("always", lambda: issue(__spec__=spec))) == 1
    assert asked == ["m"]
    assert [w.category for w in shown("always", lambda: issue(__loader__=object()))] == [DeprecationWarning, UserWarning]
    with raises(ValueError, "missing a __spec__.loader"):
        issue(__spec__=None)
