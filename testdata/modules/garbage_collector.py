"""The thresholds and debugging flags of gc."""

import contextlib
import gc
import io
import sys


class Node:
    pass


def make_cycles(count):
    for _ in range(count):
        node = Node()
        node.ring = [node]


@contextlib.contextmanager
def settings(thresholds=(), debug=0):
    """Yields the generations that are collected meanwhile."""
    generations = []

    def note(phase, info):
        if phase == "start":
            generations.append(info["generation"])

    before = gc.get_threshold()
    gc.collect()
    gc.set_threshold(*thresholds or before)
    gc.set_debug(debug)
    gc.callbacks.append(note)
    try:
        yield generations
    finally:
        gc.callbacks.remove(note)
        gc.set_debug(0)
        gc.set_threshold(*before)
        gc.garbage.clear()


def paced(test):
    """Marks a test of when collections happen, which -X walkalways decides for itself."""
    return None if "walkalways" in sys._xoptions else test


@paced
def test_a_lower_first_threshold_collects_more_often():
    counts = []
    for threshold in 20, 200, 1_000_000, 0:
        with settings((threshold,)) as generations:
            make_cycles(3000)
        counts.append(len(generations))
    assert counts[0] > counts[1] > 0 and counts[2:] == [0, 0], counts


@paced
def test_the_second_threshold_spaces_collections_of_the_middle_generation():
    with settings((20, 2, 1000)) as generations:
        make_cycles(3000)
    assert generations[:8] == [0, 0, 0, 1, 0, 0, 0, 1], generations[:8]


def test_counts_follow_explicit_collections():
    with settings((0,)):
        gc.collect(0)
        assert gc.get_count()[1:] == (1, 0)
        gc.collect(1)
        assert gc.get_count()[1:] == (0, 1)
        gc.collect(2)
        assert gc.get_count()[1:] == (0, 0)


def test_save_all_keeps_cycles_and_nothing_else():
    older = []
    older.append(older)
    with settings((0,), gc.DEBUG_SAVEALL):
        del older
        make_cycles(1)
        Node().chain = [Node()]
        assert gc.collect() == 3
        assert sorted(type(item).__name__ for item in gc.garbage) == ["Node", "list", "list"]


def test_debugging_flags_write_to_stderr():
    with contextlib.redirect_stderr(io.StringIO()) as log, settings((0,), gc.DEBUG_STATS | gc.DEBUG_COLLECTABLE):
        make_cycles(1)
        gc.collect()
        assert gc.garbage == []
    lines = log.getvalue().splitlines()
    assert lines[0] == "gc: collecting generation 2..."
    assert [line.split()[2] for line in lines if "collectable <" in line] == ["<Node", "<list"]
    assert lines[-1].startswith("gc: done, 2 unreachable, 0 uncollectable, ")
