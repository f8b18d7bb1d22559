"""Special methods of classes and of built-in types."""

from checks import raises


def test_assignment_and_deletion_reach_subclasses():
    class A(list): ...

    class B(A): ...

    b = B([1])
    A.__len__ = lambda self: 5
    A.__add__ = lambda self, other: "added"
    assert (len(b), b + []) == (5, "added")
    del A.__len__, A.__add__
    assert (len(b), b + [2]) == (1, [1, 2])


def test_later_base_supplies_what_the_first_lacks():
    class Sized:
        def __len__(self):
            return 2

        def __repr__(self):
            return "sized"

    class Plain: ...

    class A(Plain, Sized): ...

    class B(Sized, dict): ...

    assert (len(A()), repr(A()), len(B()), repr(B())) == (2, "sized", 2, "sized")


def test_overriding_one_of_a_pair_keeps_the_other():
    class A(list):
        def __mul__(self, other):
            return NotImplemented

        def __lt__(self, other):
            return "less"

    assert 2 * A([1]) == [1, 1]
    assert (A() < A(), A([2]) > A([1])) == ("less", True)


def test_none_refuses_an_operation():
    class A:
        __iter__ = __contains__ = __hash__ = None

        def __getitem__(self, index):
            return index

    for operation, text in [(iter, "not iterable"), (hash, "unhashable"), (lambda a: 1 in a, "not a container")]:
        with raises(TypeError, text):
            operation(A())


def test_equality_without_hash_is_unhashable():
    class A:
        def __eq__(self, other):
            return True

    assert A.__hash__ is None and list.__hash__ is None
    assert (A() != A()) is False


def test_results_are_checked():
    for name, result, operation, error, text in [
        ("__len__", -1, len, ValueError, "should return >= 0"),
        ("__len__", 1 << 70, len, OverflowError, "index-sized"),
        ("__bool__", 1, bool, TypeError, "should return bool"),
        ("__hash__", "", hash, TypeError, "should return an integer"),
        ("__repr__", 1, repr, TypeError, "non-string"),
        ("__init__", 1, id, TypeError, "should return None"),
    ]:
        with raises(error, text):
            operation(type("A", (), {name: lambda self, result=result: result})())


def test_wrappers_call_the_slots_of_built_in_types():
    assert int.__add__(1, 2) == (1).__radd__(2) == 3
    assert (1).__add__(1.0) is NotImplemented
    assert (2).__pow__(5, 7) == (5).__rpow__(2, 7) == 4
    assert [1].__rmul__(2) == [1].__add__([1]) == [1, 1]
    assert repr(list.__len__) == "<slot wrapper '__len__' of 'list' objects>"
    with raises(StopIteration):
        iter(()).__next__()
    with raises(TypeError, "expected 1 argument, got 0"):
        (1).__add__()


def test_borrowed_native_methods_check_self():
    class A:
        __len__ = list.__len__
        append = list.append

    with raises(TypeError, "requires a 'list' object"):
        len(A())
    with raises(TypeError, "doesn't apply to a 'A' object"):
        A().append(1)
    with raises(TypeError, "requires a 'bool' object"):
        bool.__repr__(1)


def test_new_refuses_a_class_that_it_cannot_set_up():
    with raises(TypeError, "object.__new__(list) is not safe"):
        object.__new__(list)
    with raises(TypeError, "dict is not a subtype of list"):
        list.__new__(dict)
    with raises(TypeError, "cannot create"):
        type(iter([]))()


def test_excess_arguments_need_an_override():
    class Plain: ...

    class OwnNew:
        def __new__(cls, x):
            return super().__new__(cls)

    class PassesOn:
        def __init__(self, x):
            super().__init__(x)

    assert type(OwnNew(1)) is OwnNew
    with raises(TypeError, "Plain() takes no arguments"):
        Plain(1)
    with raises(TypeError, "object.__init__() takes exactly one argument"):
        PassesOn(1)


def test_getattr_follows_a_failed_getattribute():
    class A:
        def __getattribute__(self, name):
            return "direct" if name == "x" else super().__getattribute__(name)

        def __getattr__(self, name):
            return "fallback"

    assert (A().x, A().y) == ("direct", "fallback")


def test_endless_dispatch_is_a_recursion_error():
    class A: ...

    A.__call__ = A()
    with raises(RecursionError):
        A()()


def test_isinstance_believes_dunder_class():
    class Liar:
        __class__ = int

    assert isinstance(Liar(), (str, (int,))) and not issubclass(Liar, int)
    with raises(TypeError, "arg 2 must be a type"):
        isinstance(1, 1)


def test_a_list_asks_a_class_for_its_length_and_a_tuple_does_not():
    calls = []

    class Sized:
        def __iter__(self):
            calls.append("iter")
            return iter([1])

        def __len__(self):
            calls.append("len")
            return 5

    assert list(Sized()) == sorted(Sized()) == [*Sized()] == [1]
    assert tuple(Sized()) == (1,)
    assert calls == ["iter", "len"] * 3 + ["iter"]


def test_a_comparison_method_that_cannot_be_bound_is_missing():
    class Elusive:
        @property
        def __eq__(self):
            raise AttributeError

    assert (Elusive() == Elusive()) is False
