import array
import ctypes
import gc
import importlib
import inspect
import struct
import sys
import threading

import host
from checks import raises


def fresh():
    sys.modules.pop("guest", None)
    host.callback, host.pair = (lambda n: n), (lambda: (1, 2))
    return importlib.import_module("guest")


def test_exports_are_attributes():
    guest = fresh()
    assert guest.__name__ == "guest" and guest.__file__.endswith("guest.wasm") and not hasattr(guest, "_initialize")
    assert guest.RATIO == 2.5 and guest.counter.value == 40 and guest.bump() == guest.counter.value == 41
    guest.counter.value = -1
    assert guest.bump() == 0 and repr(guest.counter) == "<wasm.Global i32 = 0>"
    assert guest.add.__doc__ == "add(i32, i32) -> i32" and str(inspect.signature(guest.add)) == "(arg1, arg2, /)"
    assert guest.indirect(0) == 5 and guest.lanes() == 8


def test_numbers_are_converted_or_refused():
    guest = fresh()
    assert guest.add(2**32 - 1, -(2**31)) == 2**31 - 1 and guest.add(2**31, False) == -(2**31)
    assert guest.swap(2**64 - 1, 0.5, 3) == (3.0, 0.5, -1)
    for wrong in (2**32, 0), (0, -(2**31) - 1):
        with raises(OverflowError):
            guest.add(*wrong)
    with raises(OverflowError):
        guest.swap(2**64, 0, 0)
    for call in lambda: guest.add(1), lambda: guest.add(1.0, 2), lambda: guest.add(1, b=2), lambda: guest.vector(0):
        with raises(TypeError):
            call()


def test_memory_is_indexed_and_exported():
    guest = fresh()
    memory = guest.memory
    assert len(memory) == 65536 and memory[16:21] == b"hello" and memory[-1] == 0
    memory[0] = 7
    memory[8:16] = array.array("d", [1.5])
    struct.pack_into("B", memory, 1, 9)
    assert guest.load(0) == 7 and guest.load(1) == 9 and struct.unpack_from("d", memory, 8) == (1.5,)
    with raises(ValueError):
        memory[65535:65540] = b"12345"
    with raises(IndexError):
        memory[65536]
    with raises(ValueError):
        memory.grow(-1)
    assert memory.grow(1) == 1 and guest.grow(0) == 2 and guest.load(131071) == 0


def test_views_follow_a_memory_that_grows():
    guest = fresh()
    view = memoryview(guest.memory)
    words, numbers = view[8:24].cast("I"), (ctypes.c_ubyte * 4).from_buffer(guest.memory, 8)
    for pages in 1, 40:
        assert guest.grow(pages) > 0
        guest.store(8, pages)
        view[9] = 1
        assert words[0] == 256 + pages and numbers[0] == pages and guest.load(9) == 1 and len(view) == 65536

    class Growing:
        def __index__(self):
            return sys.modules["guest"].grow(200) and 3

    guest.memory[Growing()] = 5
    assert guest.load(3) == 5
    del guest, sys.modules["guest"]
    gc.collect()
    assert view[3] == 5


def test_imports_are_python_functions():
    guest = fresh()
    assert guest.call_back(-3) == -3 and guest.forward() == (1, 2.0)
    host.callback = lambda n: n and n + guest.call_back(n - 1)
    assert guest.call_back(10) == 55
    for host.callback, error in (lambda n: {}[n], KeyError), (lambda n: None, TypeError):
        with raises(error):
            guest.call_back(1)
    host.pair = lambda: 1
    with raises(TypeError):
        guest.forward()
    host.callback = lambda n: (guest.grow(30) and guest.store(100_000, 1)) or 0
    assert guest.call_back(0) == 0 and guest.memory[100_000] == 1
    host.callback = guest.call_back
    with raises(RecursionError):
        guest.call_back(0)


def test_traps_are_exceptions_and_leave_the_guest_usable():
    guest = fresh()
    for call, reason in [
        (lambda: guest.divide(1, 0), "integer divide by zero"),
        (lambda: guest.load(65536), "out of bounds memory access"),
        (lambda: guest.indirect(1), "invalid table access"),
        (guest.trap_in_frame, "unreachable"),
    ]:
        try:
            call()
        except RuntimeError as error:
            assert type(error).__name__ == "Trap" and str(error) == reason, error
        else:
            raise AssertionError(reason)
    assert guest.stack_pointer() == 1024 and guest.divide(7, 2) == 3


def test_recursion_is_bounded():
    guest = fresh()
    most = (8 << 20) // 72 - 1  # its frame counts 72 bytes
    assert guest.descend(most) == most
    with raises(RecursionError):
        guest.descend(most + 1)
    assert guest.descend(most) == most


def test_other_threads_run_and_wait_for_the_guest():
    guest = fresh()
    inside, results = threading.Event(), []
    host.callback = lambda n: inside.set() or 0
    first = threading.Thread(target=lambda: results.append(guest.await_flag()))
    second = threading.Thread(target=lambda: results.append(guest.bump()))
    first.start()
    inside.wait()
    second.start()
    second.join(0.01)
    guest.memory[0] = 1
    first.join()
    second.join()
    assert sorted(results) == [40, 41]
