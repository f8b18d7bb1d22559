import sys

from checks import raises


def test_parameters_bind_by_position_name_and_default():
    def f(a, b=2, /, c=3, *rest, d, e=5, **extra):
        return a, b, c, rest, d, e, extra

    assert f(1, d=4) == (1, 2, 3, (), 4, 5, {})
    assert f(1, 7, 8, 9, e=0, d=4, a=6) == (1, 7, 8, (9,), 4, 0, {"a": 6})
    assert f(*[1, 2], **{"d": 4, "c": 0}) == (1, 2, 0, (), 4, 5, {})


def test_binding_errors_say_what_is_wrong():
    def f(a, /, color, c=1, *, k):
        pass

    for call, message in [
        (lambda: f(), "missing 2 required positional arguments: 'a' and 'color'"),
        (lambda: f(1, 2), "missing 1 required keyword-only argument: 'k'"),
        (lambda: f(1, 2, 3, 4), "takes from 2 to 3 positional arguments but 4 were given"),
        (lambda: f(1, 2, 3, 4, k=1), "but 4 positional arguments (and 1 keyword-only argument) were given"),
        (lambda: f(1, 2, color=2), "got multiple values for argument 'color'"),
        (lambda: f(a=1), "positional-only arguments passed as keyword arguments: 'a'"),
        (lambda: f(1, colour=2), "unexpected keyword argument 'colour'. Did you mean 'color'?"),
        (lambda: f(*1), "argument after * must be an iterable, not int"),
        (lambda: f(**[]), "argument after ** must be a mapping, not list"),
        (lambda: f(k=1, **{"k": 2}), "got multiple values for keyword argument 'k'"),
        (lambda: f(**{1: 2}), "keywords must be strings"),
    ]:
        with raises(TypeError, message):
            call()


def test_a_bound_method_passes_self_into_star_args():
    class C:
        def f(*args):
            return args

    c = C()
    bound = c.f
    assert bound(1) == c.f(1) == (c, 1)


def test_init_must_return_none():
    class C:
        def __init__(self):
            return 1

    with raises(TypeError, "__init__() should return None, not 'int'"):
        C()


def test_a_failed_call_leaves_its_target_unchanged():
    def fail():
        raise ValueError

    x = 1
    with raises(ValueError):
        x = fail()
    assert x == 1


def test_an_operand_keeps_its_value_when_its_variable_is_rebound():
    a = 1
    assert (a, (a := 2), a) == (1, 2, 2)
    b = 5
    a, b = b, a
    assert (a, b) == (5, 2)


def test_endless_recursion_raises():
    def plain():
        plain()

    class Native:
        def __repr__(self):
            return repr(self)

    def generator():
        yield from generator()

    for run in plain, lambda: repr(Native()), lambda: list(generator()):
        with raises(RecursionError):
            run()


def test_a_raised_limit_allows_deep_recursion():
    def depth(n):
        return depth(n - 1) + 1 if n else 0

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(200_000)
    try:
        assert depth(150_000) == 150_000
    finally:
        sys.setrecursionlimit(limit)


def test_closures_share_cells():
    def counter():
        n = 0

        def step():
            nonlocal n
            n += 1
            return n

        return step, lambda: n

    step, read = counter()
    assert (step(), step(), read()) == (1, 2, 2)
    del read.__closure__[0].cell_contents
    with raises(NameError, "cannot access free variable 'n'"):
        read()


def test_replaced_code_runs_with_its_new_constants():
    def f():
        return "old"

    marker = object()
    f.__code__ = f.__code__.replace(co_consts=(marker,), co_name="g")
    assert f() is marker and f.__code__.co_name == "g"


def test_a_native_function_suggests_the_keyword_that_was_meant():
    with raises(TypeError, "split() got an unexpected keyword argument 'maxsplt'. Did you mean 'maxsplit'?"):
        "a b".split(maxsplt=1)


def test_keywords_come_straight_from_a_dict_that_inherits_its_iterator():
    class LastValues(dict):
        def __getitem__(self, key):
            return super().__getitem__(key)[-1]

    assert (lambda **keywords: keywords)(**LastValues(a=[1, 2])) == {"a": [1, 2]}
