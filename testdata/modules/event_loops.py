"""asyncio: its native futures and tasks, and its use of sockets, subprocesses, threads and signals."""

import _asyncio
import asyncio
import contextvars
import functools
import gc
import signal
import threading
import weakref


def on_a_loop(test):
    @functools.wraps(test)
    def run():
        asyncio.run(asyncio.wait_for(test(), 60))

    return run


async def outcome(awaitable):
    return (await asyncio.gather(awaitable, return_exceptions=True))[0]


def test_asyncio_uses_the_native_classes():
    assert (asyncio.Future, asyncio.Task, asyncio.all_tasks) == (_asyncio.Future, _asyncio.Task, _asyncio.all_tasks)


@on_a_loop
async def test_streams_carry_more_than_the_socket_buffers():
    async def echo(reader, writer):
        writer.write(await reader.read())
        await writer.drain()
        writer.close()

    data = bytes(range(256)) * 8192
    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(data)
        writer.write_eof()
        assert await reader.read() == data
        writer.close()
        await writer.wait_closed()


@on_a_loop
async def test_a_subprocess_talks_and_can_be_killed():
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec("sh", "-c", "read x; echo $x$x; exit 3", stdin=pipe, stdout=pipe)
    assert (await child.communicate(b"ab\n"), child.returncode) == ((b"abab\n", None), 3)
    child = await asyncio.create_subprocess_exec("sh", "-c", "read x", stdin=pipe)
    child.kill()
    assert await child.wait() == -signal.SIGKILL


@on_a_loop
async def test_threads_reach_the_loop():
    loop = asyncio.get_running_loop()

    def work():
        assert asyncio._get_running_loop() is None
        assert asyncio.run(asyncio.sleep(0, "own loop")) == "own loop"
        return asyncio.run_coroutine_threadsafe(asyncio.sleep(0, threading.get_ident()), loop).result()

    assert await asyncio.to_thread(work) != threading.get_ident()


@on_a_loop
async def test_a_signal_wakes_the_loop():
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    loop.add_signal_handler(signal.SIGUSR1, arrived.set)
    signal.raise_signal(signal.SIGUSR1)
    await arrived.wait()
    assert loop.remove_signal_handler(signal.SIGUSR1)


@on_a_loop
async def test_a_result_may_be_a_tuple_or_an_exception():
    for value in (), (1, 2), StopIteration(1), None:
        future = asyncio.Future()
        future.get_loop().call_soon(future.set_result, value)
        assert await future is value


@on_a_loop
async def test_an_eager_task_starts_at_once_in_its_own_context():
    variable, parent = contextvars.ContextVar("variable", default=0), asyncio.current_task()

    async def child():
        variable.set(1)
        assert asyncio.current_task() in asyncio.all_tasks() - {parent}
        return variable.get()

    task = asyncio.create_task(child(), eager_start=True)
    assert (task.result(), task.get_coro(), variable.get(), asyncio.current_task()) == (1, None, 0, parent)


@on_a_loop
async def test_the_graph_shows_who_waits():
    future = asyncio.Future()

    async def wait():
        await future

    tasks = [asyncio.create_task(wait()) for _ in range(3)]
    await asyncio.sleep(0)
    assert future._asyncio_awaited_by == set(tasks)
    assert len(asyncio.capture_call_graph(future).awaited_by) == 3
    future.set_result(None)
    await asyncio.wait(tasks)
    assert not future._asyncio_awaited_by


@on_a_loop
async def test_cancellation_passes_down_with_its_message():
    future = asyncio.Future()
    task = asyncio.create_task(asyncio.wait_for(future, None))
    await asyncio.sleep(0)
    assert task.cancel("why")
    assert (future.cancelled(), task.cancelling()) == (True, 1)
    assert isinstance(await outcome(task), asyncio.CancelledError)
    assert (await outcome(future)).args == ("why",)


@on_a_loop
async def test_lost_tasks_and_exceptions_are_reported():
    messages = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: messages.append(context["message"]))

    async def wait():
        await asyncio.Future()

    task = weakref.ref(asyncio.create_task(wait()))
    asyncio.Future().set_exception(ValueError)
    await asyncio.sleep(0)
    gc.collect()
    assert task() is None
    assert sorted(messages) == ["Future exception was never retrieved", "Task was destroyed but it is pending!"]
