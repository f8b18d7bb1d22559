"""Making classes, and changing them afterwards."""

import gc

from checks import raises


def test_mro_follows_c3():
    class A: ...

    class B(A): ...

    class C(A): ...

    class D(B, C): ...

    assert D.__mro__ == (D, B, C, A, object)
    assert D.mro() == list(D.__mro__)
    assert A.__subclasses__() == [B, C]
    assert A in object.__subclasses__()
    with raises(TypeError, "consistent method resolution order (MRO) for bases A, B"):
        type("E", (A, B), {})
    with raises(TypeError, "duplicate base class A"):
        type("E", (A, A), {})


def test_unsuitable_bases_are_refused():
    with raises(TypeError, "lay-out conflict"):
        type("A", (list, dict), {})
    with raises(TypeError, "type 'bool' is not an acceptable base type"):
        type("A", (bool,), {})
    with raises(TypeError, "lay-out conflict"):
        type("A", (type("B", (), {"__slots__": "b"}), type("C", (), {"__slots__": "c"})), {})


def test_most_derived_metaclass_wins():
    class Meta(type):
        def __new__(cls, *args):
            made = super().__new__(cls, *args)
            made.seen = made.__name__
            return made

    class Other(type): ...

    class A(metaclass=Meta): ...

    assert type("B", (A,), {}).seen == "B"
    with raises(TypeError, "metaclass conflict"):
        Other("C", (A,), {})


def test_metaclass_with_plain_mixin_keeps_class_namespace():
    class Mixin: ...

    class Meta(Mixin, type): ...

    class A(metaclass=Meta):
        x = 1

    A.y = 2
    assert (A.__dict__["x"], A.__dict__["y"]) == (1, 2)
    assert object.__getattribute__(A, "y") == 2
    with raises(TypeError, "can't apply this __setattr__"):
        object.__setattr__(A, "z", 3)


def test_custom_mro_sees_changes_to_classes_that_are_not_bases():
    class Extra: ...

    class Meta(type):
        def mro(cls):
            return [cls, Extra, object]

    class A(metaclass=Meta): ...

    assert not hasattr(A(), "x")
    Extra.x, Extra.__len__ = 1, lambda self: 7
    assert A().x == 1
    assert Extra.__subclasses__() == []


def test_custom_mro_cannot_forge_a_layout():
    class Meta(type):
        def mro(cls):
            return [cls, list, object]

    with raises(TypeError, "unsuitable layout ('list')"):
        Meta("A", (), {})


def test_set_name_runs_before_init_subclass():
    events = []

    class Named:
        def __set_name__(self, owner, name):
            events.append((owner.__name__, name))

    class Base:
        def __init_subclass__(cls, **options):
            events.append(options)

    class A(Base, colour="red"):
        x = Named()

    assert events == [("A", "x"), {"colour": "red"}]
    with raises(TypeError, "takes no keyword arguments"):
        type("B", (), {}, colour="red")


def test_failing_set_name_gets_a_note():
    class Broken:
        def __set_name__(self, owner, name):
            raise KeyError

    with raises(KeyError) as caught:
        type("A", (), {"x": Broken()})
    assert caught.exception.__notes__ == ["Error calling __set_name__ on 'Broken' instance 'x' in 'A'"]


def test_slots_replace_the_dict():
    class A:
        __slots__ = ("__private", "x")

    class B(A):
        __slots__ = ("__dict__", "y")

    a, b = A(), B()
    a._A__private = b.x = 1
    b.y, b.z = 2, 3
    assert (a._A__private, b.x, b.y, vars(b)) == (1, 1, 2, {"z": 3})
    del b.x
    assert not hasattr(b, "x")
    with raises(AttributeError, "no __dict__ for setting new attributes"):
        a.y = 1
    with raises(TypeError, "doesn't apply to a 'A' object"):
        B.y.__get__(a)


def test_many_slots_beside_a_dict():
    fields = [f"f{i}" for i in range(300)]
    wide = type("Wide", (list,), {"__slots__": [*fields, "__dict__"]})()
    for i, field in enumerate([*fields, "extra"]):
        setattr(wide, field, i)
    assert [getattr(wide, field) for field in [*fields, "extra"]] == list(range(301))


def test_bad_slots_are_refused():
    for bases, namespace, error, text in [
        ((), {"__slots__": ["a b"]}, TypeError, "must be identifiers"),
        ((), {"__slots__": [1]}, TypeError, "must be strings"),
        ((), {"__slots__": ["a"], "a": 1}, ValueError, "conflicts with class variable"),
        ((int,), {"__slots__": ["a"]}, TypeError, "nonempty __slots__"),
        ((Exception,), {"__slots__": ["__dict__"]}, TypeError, "already got one"),
    ]:
        with raises(error, text):
            type("A", bases, namespace)


def test_class_assignment_needs_the_same_layout():
    class A: ...

    class B:
        def __len__(self):
            return self.n

    a = A()
    a.n = 3
    a.__class__ = B
    assert len(a) == 3
    with raises(TypeError, "layout differs"):
        a.__class__ = type("C", (list,), {})
    with raises(TypeError, "layout differs"):
        a.__class__ = type("C", (), {"__slots__": ("x", "__dict__", "__weakref__")})
    with raises(TypeError, "only supported for mutable types"):
        (1).__class__ = bool


def test_bases_assignment_reaches_subclasses():
    class Old: ...

    class New:
        def __neg__(self):
            return "new"

    class A(Old): ...

    class B(A): ...

    A.__bases__ = (New,)
    assert B.__mro__ == (B, A, New, object)
    assert -B() == "new"
    assert (Old.__subclasses__(), New.__subclasses__()) == ([], [A])
    with raises(TypeError, "inheritance cycle"):
        A.__bases__ = (B,)


def test_failed_bases_assignment_changes_nothing():
    class X: ...

    class Y: ...

    class A(X, Y): ...

    class B(X, Y): ...

    class C(A, B): ...

    before = A.__mro__, C.__mro__
    with raises(TypeError, "consistent method resolution"):
        A.__bases__ = (Y, X)
    assert (A.__mro__, C.__mro__) == before
    assert A.__bases__ == (X, Y)


def test_names_can_be_changed():
    class A: ...

    A.__name__, A.__qualname__, A.__module__ = "a.b", "Outer.B", "place"
    assert (A.__name__, repr(A)) == ("a.b", "<class 'place.Outer.B'>")
    with raises(ValueError, "null characters"):
        A.__name__ = "\0"
    with raises(TypeError, "immutable type 'int'"):
        int.x = 1


def test_annotations_are_evaluated_once_and_late():
    class A:
        x: later  # noqa: F821

    later = int
    assert A.__annotations__ == {"x": later}
    assert A.__annotations__ is A.__annotations__
    assert type("B", (A,), {}).__annotations__ == {}
    A.__annotations__ = {}
    assert A.__annotate__ is None


def test_unreachable_subclass_disappears():
    class A: ...

    def make():
        type("B", (A,), {})

    make()
    gc.collect()
    assert A.__subclasses__() == []


def test_locals_in_a_comprehension_leaves_out_the_class_body():
    class Body:
        hidden = 1
        seen = [locals() for item in [2]]

    assert Body.seen == [{"item": 2}]
