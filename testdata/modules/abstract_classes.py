"""The module _abc, through abc."""

import abc
import collections.abc
import gc
import weakref

from checks import raises


def test_abstract_methods_block_instantiation_until_overridden():
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): ...

        @property
        @abc.abstractmethod
        def name(self): ...

    class Half(Shape):
        name = "half"

    with raises(TypeError, "abstract methods 'area', 'name'"):
        Shape()
    with raises(TypeError, "abstract method 'area'"):
        Half()
    assert isinstance(type("Whole", (Half,), {"area": None})(), Shape)


def test_registration_overturns_a_cached_refusal():
    class Parent(abc.ABC): ...

    class Child(Parent): ...

    assert not isinstance(True, Parent)
    Child.register(int)
    assert isinstance(True, Parent)
    with raises(RuntimeError, "inheritance cycle"):
        Child.register(Parent)


def test_registration_decides_pattern_matching():
    class Pair:
        def __len__(self):
            return 2

        def __getitem__(self, index):
            return "ab"[index]

    class Sub(Pair): ...

    collections.abc.Sequence.register(Pair)
    match Sub():
        case [first, second]:
            assert first + second == "ab"
        case _:
            raise AssertionError("not matched as a sequence")


def test_registry_and_caches_are_weak():
    class Parent(abc.ABC): ...

    def make():
        registered, refused = Parent.register(type("A", (), {})), type("B", (), {})
        assert issubclass(registered, Parent) and not issubclass(refused, Parent)
        return weakref.ref(registered), weakref.ref(refused)

    refs = make()
    gc.collect()
    assert [ref() for ref in refs] == [None, None]
