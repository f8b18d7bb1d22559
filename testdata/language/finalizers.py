import gc
import weakref

from checks import raises


class Node:
    def __init__(self, name, log):
        self.name, self.log = name, log

    def __del__(self):
        self.log.append(self.name)


def test_a_cycle_is_finalized_once():
    log = []
    a, b = Node("a", log), Node("b", log)
    a.other, b.other = b, a
    del a
    gc.collect()
    assert log == []
    del b
    gc.collect()
    gc.collect()
    assert sorted(log) == ["a", "b"]


def test_an_owner_is_finalized_before_what_it_holds():
    log = []
    inner = Node("inner", log)
    outer = Node("outer", log)
    outer.part, inner.part = inner, Node("innermost", log)
    del inner, outer
    gc.collect()
    assert log == ["outer", "inner", "innermost"]


def test_a_value_on_the_stack_is_alive():
    log = []
    assert [Node("a", log), gc.collect(), list(log)][2] == []


def test_weak_references_clear_and_call_back():
    log = []
    node = Node("node", [])
    reference, proxy = weakref.ref(node, log.append), weakref.proxy(node)
    gc.collect()
    assert reference() is node and proxy.name == "node" and weakref.ref(node) is weakref.ref(node)
    del node
    gc.collect()
    assert reference() is None and log == [reference]
    with raises(ReferenceError):
        proxy.name  # noqa: B018


def test_an_unreachable_class_leaves_its_base():
    class Base:
        pass

    type("Derived", (Base,), {})
    gc.collect()
    assert Base.__subclasses__() == []
