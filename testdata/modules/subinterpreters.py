"""concurrent.interpreters, and the low-level modules below it."""

import _interpchannels as channels
import _interpreters
import array
import contextlib
import datetime
import gc
import operator
import os
import threading
from concurrent import futures, interpreters
from concurrent.interpreters import _queues


@contextlib.contextmanager
def raises(cls, text=""):
    try:
        yield
    except cls as exc:
        assert text in str(exc), exc
    else:
        raise AssertionError(f"no {cls.__name__}")


def child():
    return contextlib.closing(interpreters.create())


def copied(value):
    queue = interpreters.create_queue()
    queue.put(value)
    return queue.get_nowait()


def test_call_takes_stateless_functions_and_whatever_pickles():
    with child() as interp:
        assert interp.call(lambda a, *, b: [a, b], 1, b={2: 3}) == [1, {2: 3}]
        assert interp.call(operator.neg, 2**70) == -(2**70)
        assert interp.call(datetime.date, 2020, 1, 2) == datetime.date(2020, 1, 2)
        assert interp.call(lambda: lambda x: x + 1)(1) == 2
        assert interp.call(interpreters.get_current) is interp


def test_call_refuses_what_has_state():
    local = 1
    with child() as interp:
        for fn in (lambda: local, lambda a=1: a, lambda: os):
            with raises(interpreters.NotShareableError, "only stateless functions"):
                interp.call(fn)
        with raises(interpreters.NotShareableError):
            interp.call(len, os)
        with raises(interpreters.NotShareableError):
            interp.call(__import__, "sys")


def test_failure_is_described():
    with child() as interp:
        info = _interpreters.exec(interp.id, "import json; json.loads('')")
        assert info.type.__module__ == "json.decoder"
        assert info.formatted.startswith("json.decoder.JSONDecodeError: Expecting value")
        assert 'File "<script>", line 1' in info.errdisplay
        with raises(interpreters.ExecutionFailed, "ZeroDivisionError"):
            interp.call(operator.truediv, 1, 0)
        with raises(SyntaxError):
            interp.exec("1 +")
        with raises(ValueError, "returns a value"):
            interp.exec(lambda: 1)
        with raises(interpreters.NotShareableError, "[] does not"):
            interp.prepare_main(a=[])


def test_running_interpreter_cannot_be_entered_or_closed():
    started, finish = interpreters.create_queue(), interpreters.create_queue()
    with child() as interp:
        thread = interp.call_in_thread(lambda a, b: (a.put(1), b.get()), started, finish)
        started.get(timeout=20)
        assert interp.is_running()
        with raises(interpreters.InterpreterError, "already running"):
            interp.exec("pass")
        with raises(interpreters.InterpreterError, "interpreter running"):
            interp.close()
        finish.put(None)
        thread.join()
        assert not interp.is_running()


def test_child_has_no_daemon_threads_signal_handlers_or_exec():
    with child() as interp:
        with raises(interpreters.ExecutionFailed, "daemon threads are disabled"):
            interp.exec("import threading; threading.Thread(daemon=True)")
        with raises(interpreters.ExecutionFailed, "ValueError"):
            interp.exec("import signal; signal.signal(signal.SIGUSR1, print)")
        with raises(interpreters.ExecutionFailed, "exec not supported"):
            interp.exec("import os; os.execv('/missing', ['x'])")


def test_config_can_forbid_threads():
    id = _interpreters.create(_interpreters.new_config(allow_threads=False))
    info = _interpreters.exec(id, "import _thread; _thread.start_new_thread(int, ())")
    _interpreters.destroy(id)
    assert info.formatted == "RuntimeError: thread is not supported for isolated subinterpreters"


def test_last_reference_ends_an_interpreter():
    id = interpreters.create().id
    gc.collect()
    with raises(interpreters.InterpreterNotFoundError):
        _interpreters.whence(id)


def test_copies_keep_their_shape():
    row = [1.5, None, b"x", 2**80, 1j, {frozenset({(1, "a")})}, bytearray(b"y")]
    loop = {"a": row, "b": row}
    loop["self"] = (loop,)
    got = copied(loop)
    assert got["a"] == row and got["a"] is not row
    assert got["a"] is got["b"] and got["self"][0] is got
    queue = interpreters.create_queue()
    assert copied([queue])[0] is queue


def test_queue_timeouts():
    queue = interpreters.create_queue(1)
    with raises(interpreters.QueueEmpty, "is empty"):
        queue.get(timeout=0)
    queue.put(1)
    with raises(interpreters.QueueFull, "is full"):
        queue.put(2, timeout=0)


def test_items_of_a_closed_interpreter_are_unbound():
    queue = interpreters.create_queue()
    with child() as interp:
        interp.prepare_main(queue=queue)
        interp.exec(
            "from concurrent.interpreters._queues import *\n"
            "for op in UNBOUND_REMOVE, UNBOUND_ERROR, UNBOUND: queue.put(1, unbounditems=op)"
        )
    assert queue.qsize() == 2
    with raises(_queues.ItemInterpreterDestroyed):
        queue.get()
    assert queue.get() is _queues.UNBOUND


def test_memoryview_shares_its_memory():
    numbers = array.array("i", [1, 2, 3])
    with child() as interp:
        interp.prepare_main(view=memoryview(numbers)[1:], frozen=memoryview(b"ab"))
        interp.exec("view[0] = 7; assert view.format == 'i' and frozen.readonly")
    assert numbers.tolist() == [1, 7, 3]
    grid = copied(memoryview(bytes(range(4))).cast("B", (2, 2)))
    assert grid.tolist() == [[0, 1], [2, 3]]


def test_pool_returns_results_and_exceptions():
    with futures.InterpreterPoolExecutor(2) as pool:
        assert list(pool.map(abs, [-1, -2, -3])) == [1, 2, 3]
        with raises(ValueError, "invalid literal"):
            pool.submit(int, "x").result()


def test_channel_id_acts_as_an_int():
    cid = channels.create()
    n = int(cid)
    assert cid == n and hash(cid) == n and str(cid) == str(n) and cid != cid.send
    assert repr(cid.send) == f"ChannelID({n}, send=True)" and cid.recv.end == "recv"
    assert copied(cid.recv) == cid.recv
    assert (cid, 3, 1) in channels.list_all()
    del cid
    gc.collect()
    with raises(channels.ChannelNotFoundError):
        channels.recv(n)


def test_channel_send_waits_to_be_received():
    cid = channels.create()
    with raises(TimeoutError):
        channels.send(cid, 1, timeout=0.001)
    assert channels.recv(cid, "none") == ("none", None)
    thread = threading.Thread(target=channels.send, args=(cid, [1]))
    thread.start()
    while not channels.get_count(cid):
        thread.join(0.001)
    assert thread.is_alive() and channels.recv(cid) == ([1], None)
    thread.join()


def test_channel_closes_once_it_is_empty():
    cid = channels.create()
    channels.send_buffer(cid, b"x", blocking=False)
    with raises(channels.ChannelNotEmptyError):
        channels.close(cid)
    channels.close(cid, send=True)
    assert channels.get_info(cid)[:5] == (False, True, False, 1, 1)
    with raises(channels.ChannelClosedError):
        channels.send(cid, 1)
    assert channels.recv(cid)[0] == b"x"
    assert channels.get_info(cid).closed


def test_channel_closes_when_its_last_user_leaves():
    cid = channels.create()
    with child() as interp:
        interp.prepare_main(cid=cid)
        interp.exec("import _interpchannels as c; c.send(cid, 1, blocking=False); c.send(cid, 2, blocking=False)")
        assert channels.list_interpreters(cid, send=True) == [interp.id]
        assert channels.recv(cid) == (1, None)
    assert channels.recv(cid) == (None, 3)
    channels.release(cid)
    with raises(channels.ChannelClosedError):
        channels.recv(cid)
