import _thread
import gc
import queue
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

from checks import raises


class Thing:
    pass


def start(target, *args):
    thread = threading.Thread(target=target, args=args)
    thread.start()
    return thread


def test_busy_threads_all_get_the_turn():
    # None of them ever waits, and each can go on only after all the others have run.
    count, workers = 0, 3

    def spin(mine):
        nonlocal count
        for _ in range(3):
            while count % workers != mine:
                pass
            count += 1

    for thread in [start(spin, i) for i in range(workers)]:
        thread.join()
    assert count == 9


def test_pool_returns_results_and_exceptions():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(abs, range(-20, 0))) == list(range(20, 0, -1))
        assert isinstance(pool.submit(divmod, 1, 0).exception(), ZeroDivisionError)
    with raises(RuntimeError, "after shutdown"):
        pool.submit(abs, 1)


def test_pool_cancels_work_that_has_not_started():
    gate = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        first, second = pool.submit(gate.wait), pool.submit(abs, 1)
        assert second.cancel()
        gate.set()
    assert first.result() and second.cancelled()


def test_simple_queue_keeps_order_and_reports_empty():
    q = queue.SimpleQueue()
    assert type(q).__module__ == "_queue"
    q.put(1)
    q.put_nowait(2)
    assert (q.qsize(), q.get(), q.get_nowait(), q.empty()) == (2, 1, 2, True)
    for get in (q.get_nowait, lambda: q.get(False), lambda: q.get(timeout=0.001)):
        with raises(queue.Empty):
            get()
    with raises(ValueError, "non-negative"):
        q.get(timeout=-1)


def test_simple_queue_gives_each_item_to_one_getter():
    work, results = queue.SimpleQueue(), queue.SimpleQueue()
    threads = [start(lambda: results.put(list(iter(work.get, None)))) for _ in range(4)]
    for item in [*range(100), *[None] * len(threads)]:
        work.put(item)
    assert sorted(item for _ in threads for item in results.get()) == list(range(100))
    for thread in threads:
        thread.join()


def test_local_values_go_when_their_thread_ends():
    kept, refs = [], []

    def fill():
        kept.append(threading.local())
        kept[0].value = Thing()
        refs.append(weakref.ref(kept[0].value))

    start(fill).join()
    gc.collect()
    assert refs[0]() is None and vars(kept[0]) == {}


def test_running_thread_does_not_keep_a_local_alive():
    def use():
        local = threading.local()
        local.value = Thing()
        return weakref.ref(local.value)

    with ThreadPoolExecutor(1) as pool:
        ref = pool.submit(use).result()
        gc.collect()
        assert ref() is None


def test_frames_and_exceptions_of_other_threads_are_found_by_ident():
    entered, leave = threading.Event(), threading.Event()

    def handle():
        try:
            raise KeyError("held")
        except KeyError:
            entered.set()
            leave.wait()

    thread = start(handle)
    entered.wait()
    frames, exceptions = sys._current_frames(), sys._current_exceptions()
    frame = frames[thread.ident]
    while frame.f_code is not handle.__code__:
        frame = frame.f_back
    leave.set()
    thread.join()
    assert frames[threading.get_ident()] is sys._getframe()
    assert exceptions[thread.ident].args == ("held",) and exceptions[threading.get_ident()] is None


def test_uncaught_exception_of_a_bare_thread_is_unraisable():
    reports = queue.SimpleQueue()
    sys.unraisablehook = lambda report: reports.put((report.exc_type, report.err_msg))
    try:
        _thread.start_new_thread(divmod, (1, 0))
        assert reports.get() == (ZeroDivisionError, f"Exception ignored in thread started by {divmod!r}")
    finally:
        sys.unraisablehook = sys.__unraisablehook__
