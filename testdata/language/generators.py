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
