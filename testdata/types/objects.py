"""object, modules, mapping proxies and namespaces."""

import copyreg
import sys
import types
import weakref

from checks import raises, subpy_only

Module, MappingProxy, Namespace = type(sys), type(vars(int)), type(sys.implementation)


class Slotted:
    __slots__ = ("__dict__", "x", "y")


def test_reduce_describes_dict_and_slots():
    slotted = Slotted()
    slotted.x, slotted.z = 1, 2
    assert slotted.__reduce_ex__(2) == (copyreg.__newobj__, (Slotted,), ({"z": 2}, {"x": 1}), None, None)
    assert object().__getstate__() is None


def test_reduce_passes_arguments_and_items():
    class Keyed(dict):
        def __getnewargs_ex__(self):
            return (1,), {"k": 2}

    builder, args, state, items, pairs = Keyed(a=1).__reduce_ex__(2)
    assert (builder, args, state, items) == (copyreg.__newobj_ex__, (Keyed, (1,), {"k": 2}), None, None)
    assert list(pairs) == [("a", 1)]


def test_native_state_cannot_be_pickled():
    for value in sys, property(), vars(int):
        with raises(TypeError, "cannot pickle"):
            value.__reduce_ex__(2)


def test_dict_can_be_replaced():
    slotted = Slotted()
    slotted.x = slotted.old = 1
    slotted.__dict__ = shared = {"new": 2}
    slotted.more = 3
    assert (slotted.x, shared) == (1, {"new": 2, "more": 3})
    assert {"x", "new", "__class__"} <= set(dir(slotted)) and "old" not in dir(slotted)


def test_module_hooks_come_before_those_of_its_class():
    class Fancy(Module):
        def __getattr__(self, name):
            return "class"

    def hook(name):
        if name != "x":
            raise AttributeError(name)
        return "module"

    module = Module("m")
    with raises(AttributeError, "module 'm' has no attribute 'x'"):
        _ = module.x
    module.__getattr__, module.__dir__ = hook, lambda: ["b", "a"]
    module.__class__ = Fancy
    assert (module.x, module.y, dir(module)) == ("module", "class", ["a", "b"])
    assert not hasattr(Module, "__getattr__")


def test_partial_module_hints_at_circular_import():
    module = Module("m")
    module.__spec__ = Namespace(_initializing=True)
    with raises(AttributeError, "partially initialized module 'm' has no attribute 'x' (most likely"):
        _ = module.x


def test_mapping_proxy_is_a_live_read_only_view():
    source = {"a": 1}
    proxy = MappingProxy(source)
    source["b"] = 2
    assert (len(proxy), proxy["b"], proxy.get("c", 3), proxy | {"c": 3}) == (2, 2, 3, {"a": 1, "b": 2, "c": 3})
    with raises(TypeError, "does not support item assignment"):
        proxy["a"] = 2
    with raises(TypeError, "must be a mapping"):
        MappingProxy([])


@subpy_only
def test_namespace_of_built_in_type_cannot_be_reached_for_writing():
    class Writer:
        def __eq__(self, namespace):
            namespace["added"] = 1

        __ror__ = __eq__

    _ = vars(int) == Writer(), vars(int) | Writer()
    assert "added" not in vars(int)


def test_namespace_compares_and_shows_its_attributes():
    namespace = Namespace({"a": 1}, b=2)
    assert namespace == Namespace(b=2, a=1) != namespace.__replace__(a=3)
    namespace.me = namespace
    assert repr(namespace) == "namespace(a=1, b=2, me=namespace(...))"


def test_an_instance_shows_its_first_weak_reference():
    class Target:
        pass

    target = Target()
    assert target.__weakref__ is None
    reference = weakref.ref(target)
    assert target.__weakref__ is reference


def test_every_name_that_module_types_exports_is_there():
    assert all(hasattr(types, name) for name in types.__all__)


def test_exceptions_and_the_methods_of_sequences_have_docstrings():
    for cls in Exception, *Exception.__subclasses__():
        assert cls.__doc__ or cls.__module__ != "builtins" or cls is ExceptionGroup, cls
    for cls in str, bytes, bytearray, list, tuple, memoryview:
        assert [name for name in dir(cls) if name[0] != "_" and callable(getattr(cls, name)) and not getattr(cls, name).__doc__] == []
    assert int.__radd__.__doc__ == "Return value+self."
