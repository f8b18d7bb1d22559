import gc
import sys
import warnings

from checks import raises


def drive(coroutine):
    """Runs a coroutine to its end, and returns what it passed up and its result."""
    passed = []
    try:
        while True:
            passed.append(coroutine.send(None))
    except StopIteration as stop:
        return passed, stop.value


class Pause:
    def __await__(self):
        yield "pause"


def test_send_throw_and_return_pass_through_yield_from():
    def inner():
        try:
            received = yield 1
            yield received
        except KeyError:
            return "caught"

    def outer():
        yield (yield from inner())

    g = outer()
    assert (next(g), g.send("x"), g.gi_yieldfrom.__name__, g.throw(KeyError)) == (1, "x", "inner", "caught")


def test_close_runs_cleanup_and_returns_the_result():
    def polite():
        try:
            yield
        except GeneratorExit:
            return 7

    def stubborn():
        try:
            yield
        except GeneratorExit:
            yield

    g = polite()
    next(g)
    assert g.close() == 7 and g.gi_frame is None
    g = stubborn()
    next(g)
    with raises(RuntimeError, "generator ignored GeneratorExit"):
        g.close()


def test_a_dropped_generator_is_closed():
    log = []

    def g():
        try:
            yield
        finally:
            log.append("closed")

    next(g())
    gc.collect()
    assert log == ["closed"]


def test_a_generator_handles_its_own_exception():
    def g():
        try:
            raise KeyError
        except KeyError:
            yield sys.exception()
            yield sys.exception()

    it = g()
    assert isinstance(next(it), KeyError) and sys.exception() is None
    assert isinstance(next(it), KeyError)


def test_misuse_is_reported():
    def reenter():
        yield next(it)

    def leak():
        yield next(iter(()))

    it = reenter()
    with raises(TypeError, "just-started generator"):
        it.send(1)
    with raises(ValueError, "generator already executing"):
        next(it)
    with raises(RuntimeError, "generator raised StopIteration"):
        next(leak())


def test_async_statements_await_each_step():
    log = []

    class Manager:
        async def __aenter__(self):
            await Pause()
            return 10

        async def __aexit__(self, cls, exception, traceback):
            log.append(cls)
            return True

    async def numbers():
        try:
            for i in range(3):
                await Pause()
                yield i
        finally:
            log.append("done")

    async def main():
        async with Manager() as base:
            total = [base + i async for i in numbers()]
            raise KeyError
        unfinished = numbers()
        await anext(unfinished)
        await unfinished.aclose()
        return total

    coroutine = main()
    assert drive(coroutine) == (["pause"] * 5, [10, 11, 12])
    assert log == ["done", KeyError, "done"]
    with raises(RuntimeError, "cannot reuse already awaited coroutine"):
        coroutine.send(None)


def test_a_thrown_exception_finds_the_delegating_frames_on_the_stack():
    def inner():
        try:
            yield
        except KeyError:
            yield sys._getframe(1).f_code.co_name

    def outer():
        yield from inner()

    generator = outer()
    next(generator)
    assert generator.throw(KeyError) == "outer"
    assert generator.gi_frame.f_back is None


def test_a_step_of_an_async_generator_warns_if_never_awaited():
    async def numbers():
        yield 1

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        drive(numbers().asend(None))
        numbers().aclose()
        gc.collect()
    messages = [str(warning.message) for warning in caught if "numbers" in str(warning.message)]
    assert messages == [f"coroutine method 'aclose' of {numbers.__qualname__!r} was never awaited"]


def test_each_level_of_a_delegation_sees_the_ones_around_it():
    import sys

    def innermost():
        received = None
        while received != "end":
            frame, depth = sys._getframe(1), 0
            while frame.f_code.co_name == "level":
                frame, depth = frame.f_back, depth + 1
            received = yield received, depth, [g.gi_running for g in chain]
        return "result"

    def level(inner):
        return (yield from inner)

    chain = [innermost()]
    for _ in range(4):
        chain.append(level(chain[-1]))

    def outermost():
        yield (yield from chain[-1])

    steps = outermost()
    for _, item in zip(range(3), steps, strict=False):
        assert item == (None, 4, [True] * 5)
        assert [g.gi_yieldfrom for g in chain[1:]] == chain[:-1] and not any(g.gi_running for g in chain)
    assert steps.send("sent")[0] == "sent" and chain[2].send("midway")[:2] == ("midway", 2)
    assert steps.send("end") == "result"
