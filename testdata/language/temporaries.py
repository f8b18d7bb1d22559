"""The VM does without some temporary objects. No program can tell."""

import gc
import sys

from checks import raises


def test_range_loops_match_range_objects():
    edges = [0, 1, -1, 5, -5, 127, 128, -128, -129, 300, 2**31 - 1, -(2**31), 2**31, 2**40]
    for start in edges:
        for step in edges[1:]:
            for length in (-300, -1, 0, 1, 2, 300):
                stop = start + length
                assert [i for i in range(start, stop, step)] == list(range(start, stop, step))
    for i in range(2**24 + 5):
        if i == 3:
            break
    assert [i for i in range(True)] == [0]
    with raises(ValueError):
        [i for i in range(0, 5, 0)]
    with raises(TypeError):
        [i for i in range(1.0)]
    with raises(TypeError):
        for _ in 5:
            pass


def test_loop_sees_changes_to_its_list():
    items, seen = [1, 2, 3], []
    for item in items:
        seen.append(item)
        if item == 1:
            items.append(4)
        elif item == 3:
            del items[:]
    assert seen == [1, 2, 3]
    assert [c for c in "añ€𝄞\ud800"] == ["a", "ñ", "€", "𝄞", "\ud800"]


def test_loop_goes_on_when_tracing_starts_in_it():
    def collect(sequence):
        seen = []
        for n in range(9, 0, -3):
            for item in sequence:
                seen.append((n, item))
                sys.settrace(lambda *_: None)
        sys.settrace(None)
        return seen

    for sequence in ([1, 2], (1, 2), "é€"):
        assert collect(sequence) == [(n, item) for n in (9, 6, 3) for item in sequence]


def test_awaited_coroutine_that_was_seen_is_not_reused():
    class Pause:
        def __await__(self):
            yield

    async def inner():
        await Pause()

    async def outer():
        await inner()
        await inner()

    def referent(outer):
        return next(o for o in gc.get_objects() if type(o) is type(outer) and o.cr_code is inner.__code__ and o.cr_suspended)

    for find in (lambda outer: outer.cr_await, referent):
        running = outer()
        running.send(None)
        first = find(running)
        running.send(None)
        assert first is not running.cr_await and first.cr_frame is None
        running.close()


def test_returned_tuple_unpacks_or_stays():
    def pair(a, b):
        return b, a

    a, b = pair(1, 2)
    both = c, d = pair(3, 4)
    assert (a, b, both, c, d) == (2, 1, (4, 3), 4, 3)
    with raises(ValueError):
        a, b, c = pair(1, 2)


def test_forwarded_arguments_are_copies():
    def callee(*args, **kwargs):
        kwargs["added"] = 1
        return args, kwargs

    items, options = [1], {"a": 2}
    assert callee(0, *items, **options) == ((0, 1), {"a": 2, "added": 1}) and options == {"a": 2}
    options = {"b": 3}
    assert callee(*items, **options) == ((1,), {"b": 3, "added": 1})
    for options in ({1: 2}, 5):
        with raises(TypeError):
            callee(*items, **options)


def test_slices_that_a_class_sees_are_its_own():
    class Keys:
        def __getitem__(self, key):
            return key

    n = 2
    keys = [Keys()[n::n], [1, 2, 3][n::-n], Keys()[::n], b"abcd"[1:n]]
    assert keys == [slice(2, None, 2), [3, 1], slice(None, None, 2), b"b"]


def test_handled_exception_keeps_its_frame_if_it_is_seen():
    def by_name(marker):
        try:
            {}[0]
        except KeyError as error:
            return error

    def by_asking(marker):
        try:
            {}[0]
        except KeyError:
            return sys.exception()

    def as_context(marker):
        try:
            try:
                {}[0]
            except KeyError:
                raise ValueError
        except ValueError as error:
            return error.__context__

    def before_one_that_is_not(marker):
        try:
            {}[0]
        except KeyError as error:
            kept = error
        try:
            {}[1]
        except KeyError:
            pass
        return kept

    for catch in (by_name, by_asking, as_context, before_one_that_is_not):
        first, _ = catch("first"), catch("second")
        assert first.__traceback__.tb_frame.f_locals["marker"] == "first"


def test_deleting_an_attribute_keeps_the_others_in_order():
    class Point:
        pass

    for name in "xyz":
        point = Point()
        point.x, point.y, point.z = 1, 2, 3
        delattr(point, name)
        point.w = 4
        assert list(vars(point).items()) == [item for item in zip("xyzw", (1, 2, 3, 4)) if item[0] != name]


def test_isinstance_with_a_display_of_classes_asks_each_in_turn():
    asked = []

    class Picky(type):
        def __instancecheck__(cls, value):
            asked.append(isinstance(value, (bytes, float)))
            gc.collect()
            return False

    def fresh():
        return Picky("Fresh", (), {})

    assert isinstance(1.5, (fresh(), (str, fresh()), float, fresh()))
    assert asked == [True, True]
    with raises(TypeError, "must be a type"):
        isinstance(1, (str, len))

    def shadowed(isinstance):
        return isinstance(1, (str, int))

    assert shadowed(lambda value, classes: classes) == (str, int)


def test_nested_generator_expressions_keep_their_own_variables():
    def sums(depth):
        return [sum(x + depth for x in sums(depth - 1)) for _ in range(2)] if depth else [1]

    assert sums(3) == [22, 22]
    unfinished = [(x * scale for x in (1, 2)) for scale in (3,)][0]
    assert next(unfinished) == 3
    assert sum(x for x in range(4)) == 6
    assert list(unfinished) == [6]


def test_a_step_of_async_for_that_was_seen_is_not_used_again():
    class Pause:
        def __await__(self):
            yield

    async def numbers():
        for n in range(3):
            await Pause()
            yield n

    async def consume():
        return [n async for n in numbers()]

    consumer, steps = consume(), []
    with raises(StopIteration) as stop:
        while True:
            consumer.send(None)
            steps.append(consumer.cr_await)
    assert stop.exception.value == [0, 1, 2]
    assert len({id(step) for step in steps}) == 3


def test_one_site_serves_many_classes_as_they_change():
    classes = [type(f"Kind{n}", (), {"number": n}) for n in range(40)]
    subjects = [cls() for cls in classes] + classes

    def numbers():
        return [subject.number for subject in subjects]

    for _ in range(5):
        assert numbers() == [*range(40)] * 2
    classes[7].number, subjects[9].number = "class", "own"
    assert (numbers()[7], numbers()[47], numbers()[9], numbers()[49]) == ("class", "class", "own", 9)
