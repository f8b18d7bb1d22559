"""An object keeps its size, and hears of the end, while its memory is in use."""

import io
import socket
import struct
import threading
import time
from concurrent import interpreters

from checks import raises


def can_grow(memory):
    try:
        memory.extend(bytes(1000))
    except BufferError:
        return False
    return True


def test_a_buffer_keeps_its_size_while_native_code_writes_to_it():
    memory, grew = bytearray(4), []

    class Meddler(io.RawIOBase):
        def __index__(self):
            grew.append(can_grow(memory))
            return 1

        def readable(self):
            return True

        def readinto(self, space):
            grew.append(can_grow(memory))
            space[:2] = b"ab"
            return 2

    assert io.BufferedReader(Meddler()).readinto1(memory) == 2
    struct.pack_into("b", memory, 3, Meddler())
    assert (grew, memory) == ([False, False], b"ab\0\1") and can_grow(memory)


def test_received_data_is_not_lost_to_a_resize():
    memory = bytearray(1)
    near, far = socket.socketpair()
    with near, far:
        reader = threading.Thread(target=near.recv_into, args=(memory,))
        reader.start()
        while can_grow(memory):
            time.sleep(0.001)
        far.send(b"z")
        reader.join()
    assert memory[0] == ord("z") and can_grow(memory)


def test_dropping_the_last_view_releases_the_buffer():
    events = []

    class Exporter:
        def __buffer__(self, flags):
            return memoryview(b"abc")

        def __release_buffer__(self, view):
            events.append("released")

    view = memoryview(Exporter())
    part = view[1:]
    del view
    events.append("one is left")
    del part
    assert events == ["one is left", "released"]


def test_a_view_in_another_interpreter_holds_its_object():
    child = interpreters.create()
    for ending in "view.release()", "del view", None:
        memory = bytearray(4)
        child.prepare_main(view=memoryview(memory))
        with raises(BufferError):
            memory.clear()
        child.exec("view[0] = 9")
        child.exec(ending) if ending else child.close()
        assert memory[0] == 9 and can_grow(memory), ending
