"""Each test warms an inline cache, and then changes what it rests on."""

import builtins

from checks import raises


def test_a_class_change_reaches_a_warm_method_call():
    class Base:
        def f(self):
            return "base"

    class C(Base):
        pass

    def call(x):
        return x.f()

    c = C()
    assert call(c) == call(c) == "base"
    Base.f = lambda self: "patched"
    assert call(c) == "patched"
    c.f = lambda: "own"
    assert call(c) == "own"
    del c.f
    assert call(c) == "patched"


def test_a_new_property_hides_a_warm_attribute():
    class C:
        pass

    def read(x):
        return x.a

    c = C()
    c.a = 1
    assert read(c) == read(c) == 1
    C.a = property(lambda self: 2)
    assert read(c) == 2


def test_one_place_sees_many_shapes():
    class C:
        pass

    objects = []
    for i in range(40):
        c = C()
        for j in range(i * 2):
            setattr(c, f"pad{i % 20}_{j}", j)
        c.a = i
        objects.append(c)
    for _ in range(3):
        assert [c.a for c in objects] == list(range(40))


def test_attributes_and_the_dict_stay_in_step():
    class C:
        pass

    def bump(x):
        x.n += 1

    c = C()
    c.first, c.n = 0, 0
    bump(c)
    vars(c)["n"] = 10
    bump(c)
    del c.first
    bump(c)
    assert vars(c) == {"n": 12}
    c.__dict__ = {}
    with raises(AttributeError, "has no attribute 'n'"):
        bump(c)


def test_an_emptied_slot_is_missing_again():
    class C:
        __slots__ = ("a",)

    c = C()
    for _ in range(3):
        c.a = 1
        assert c.a == 1
        del c.a
        assert not hasattr(c, "a")


def test_class_attributes_are_read_afresh():
    class A:
        n = 0

    class B:
        n = 100

    seen = []
    for cls in A, A, B, A:
        seen.append(cls.n)
        cls.n += 1
    assert seen == [0, 1, 100, 2]


def test_globals_shadow_and_unshadow_builtins():
    namespace = {}
    exec("def f(): return some_name", namespace)
    f = namespace["f"]
    builtins.some_name = "builtin"
    try:
        assert f() == f() == "builtin"
        namespace["some_name"] = "global"
        assert f() == "global"
        del namespace["some_name"]
        assert f() == "builtin"
    finally:
        del builtins.some_name
    with raises(NameError, "name 'some_name' is not defined"):
        f()


def test_one_code_object_serves_several_globals():
    code = compile("y = x", "<test>", "exec")
    first, second = {"x": 1, "y": 0}, {"x": 2, "y": 0}
    for namespace in first, second, first:
        exec(code, namespace)
    assert (first["y"], second["y"]) == (1, 2)


def test_a_class_attribute_that_keeps_changing_is_seen_everywhere():
    class Base:
        count = 0

    class Derived(Base):
        pass

    def read(instance):
        return Base.count, Derived.count, instance.count, getattr(instance, "count")  # noqa: B009

    instance = Derived()
    for i in range(1, 100):
        Base.count += 1
        assert read(instance) == (i, i, i, i)
    Base.count = property(lambda self: "described")
    assert read(instance)[2:] == ("described", "described")
    Base.count = Derived.count = 7
    Base.count = 8
    assert read(instance) == (8, 7, 7, 7)
