import sys

from checks import raises


def lines_of(exception):
    """Returns each function in the traceback, with the line it had reached counted from its def."""
    entries, traceback = [], exception.__traceback__
    while traceback:
        code = traceback.tb_frame.f_code
        entries.append((code.co_name, traceback.tb_lineno - code.co_firstlineno))
        traceback = traceback.tb_next
    return entries


def test_a_traceback_has_each_frame_once():
    def inner():
        try:
            raise KeyError
        finally:
            pass

    def outer():
        try:
            inner()
        except KeyError:
            raise

    with raises(KeyError) as caught:
        outer()
    assert lines_of(caught.exception)[1:] == [("outer", 2), ("inner", 2)]


def test_a_finished_frame_keeps_its_variables_and_caller():
    def inner(secret):
        raise KeyError

    def outer():
        try:
            inner(42)
        except KeyError as error:
            return error.__traceback__.tb_next.tb_frame

    frame = outer()
    outer()
    assert frame.f_locals == {"secret": 42} and frame.f_back.f_code.co_name == "outer"


def test_context_and_cause_are_chained():
    with raises(ValueError) as caught:
        try:
            try:
                {}["a"]
            except KeyError:
                [][0]
        except IndexError as error:
            raise ValueError from error
    error = caught.exception
    assert error.__suppress_context__ and isinstance(error.__cause__.__context__, KeyError)
    assert sys.exception() is None


def test_except_star_splits_and_regroups():
    seen = []
    with raises(ExceptionGroup) as caught:
        try:
            raise ExceptionGroup("outer", [KeyError(1), ExceptionGroup("inner", [OSError(2), KeyError(3)])])
        except* KeyError as group:
            seen.append(repr(group))
    assert seen == ["ExceptionGroup('outer', [KeyError(1), ExceptionGroup('inner', [KeyError(3)])])"]
    assert repr(caught.exception) == "ExceptionGroup('outer', [ExceptionGroup('inner', [OSError(2)])])"


def test_os_errors_pick_their_class_and_show_their_files():
    error = OSError(2, "gone", "a", None, "b")
    assert type(error) is FileNotFoundError and error.args == (2, "gone")
    assert str(error) == "[Errno 2] gone: 'a' -> 'b'"


def test_the_name_of_a_handled_exception_is_unbound_afterwards():
    try:
        raise KeyError
    except KeyError as error:
        assert error.args == ()
    with raises(UnboundLocalError, "cannot access local variable 'error'"):
        error  # noqa: B018, F821


def test_with_names_the_missing_method():
    with raises(TypeError, "'int' object does not support the context manager protocol (missed __exit__ method)"):
        with 1:
            pass


def test_writing_f_locals_changes_a_variable():
    def overwrite():
        sys._getframe(1).f_locals["x"] = 2

    x = 1
    overwrite()
    assert x == 2
