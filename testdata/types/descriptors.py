"""Methods, properties, class and static methods, and super."""

from checks import raises


class Base:
    def who(self):
        return "base"

    @classmethod
    def make(cls):
        return cls

    @staticmethod
    def double(x: int):
        "Twice x."
        return 2 * x

    @property
    def size(self):
        "The size."
        return 1


class Derived(Base):
    def who(self):
        return "derived of " + super().who()

    @classmethod
    def make(cls):
        return [super().make()]

    @property
    def size(self):
        return super().size + 1


def test_bound_methods_compare_by_identity_of_self():
    a, b = [], []
    assert a.append == a.append != b.append
    assert a.__len__ == a.__len__ != b.__len__
    base = Base()
    assert base.who == base.who != Base().who
    assert hash(base.who) == hash(base.who)
    assert (base.who.__name__, base.who.__self__, base.who.__func__) == ("who", base, Base.who)


def test_native_callables_describe_themselves():
    assert (repr(len), len.__module__) == ("<built-in function len>", "builtins")
    assert repr(str.join) == "<method 'join' of 'str' objects>"
    assert [].append.__qualname__ == list.append.__qualname__ == "list.append"
    assert dict.fromkeys.__self__ is dict
    assert type(slice.start) is type(type("A", (), {"__slots__": "x"}).x)


def test_decorators_expose_their_function():
    static = vars(Base)["double"]
    assert (static(2), static.__name__, static.__doc__) == (4, "double", "Twice x.")
    assert static.__annotations__ == {"x": int}
    assert static.__wrapped__ is Base.double


def test_property_names_the_missing_accessor():
    with raises(AttributeError, "property 'size' of 'Base' object has no setter"):
        Base().size = 2
    with raises(AttributeError, "has no deleter"):
        del Base().size


def test_property_copies_keep_class_and_docstring():
    class Mine(property):
        "Not this one."

    copied = Mine(Base.size.fget).setter(print)
    assert (type(copied), copied.__doc__, copied.fset) == (Mine, "The size.", print)


def test_super_binds_each_kind_of_attribute():
    assert (Derived().who(), Derived.make(), Derived().size) == ("derived of base", [Derived], 2)
    assert super(Derived, Derived).who is Base.who
    assert super(Derived, Derived()).__class__ is super
    assert super(Derived).__get__(Derived()).who() == "base"
    with raises(TypeError, "obj (instance of int) is not an instance or subtype of type (Derived)"):
        super(Derived, 1)


def test_uninitialised_descriptors_are_harmless():
    assert repr(super.__new__(super)) == "<super: <class 'NULL'>, NULL>"
    assert property.__new__(property).fget is None
    with raises(AttributeError, "has no getter"):
        property.__new__(property).__get__(1)
