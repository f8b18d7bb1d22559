"""Generic aliases, unions, type parameters and type aliases."""

import typing

from checks import raises

T, U = typing.TypeVar("T"), typing.TypeVar("U", default=int)
Ts, P = typing.TypeVarTuple("Ts"), typing.ParamSpec("P")


def test_alias_stands_in_for_its_origin():
    class Numbers(list[int]): ...

    assert Numbers.__bases__ == (list,)
    assert list[int]("ab") == ["a", "b"]
    assert list[int].append is list.append
    assert list[int] == list[int] != list[str]
    with raises(TypeError, "parameterized generic"):
        isinstance([], list[int])


def test_alias_repr():
    assert repr(dict[str, list[T]]) == "dict[str, list[~T]]"
    assert repr(tuple[()]) == "tuple[()]"
    assert repr(tuple[*tuple[int, ...], [None]]) == "tuple[*tuple[int, ...], [None]]"


def test_substitution_reaches_nested_parameters():
    assert dict[T, list[T | None]][int] == dict[int, list[int | None]]
    assert dict[T, U][str] == dict[str, int]
    assert tuple[T, *Ts][int, *tuple[str, bytes]] == tuple[int, str, bytes]
    assert list[[T]][int] == list[[int]]
    with raises(TypeError, "Too many arguments"):
        list[T][int, str]
    with raises(TypeError, "not a generic class"):
        list[int][int]


def test_union_is_flat_and_unordered():
    assert (int | str | (None | int)).__args__ == (int, str, type(None))
    assert int | str == str | int and hash(int | str) == hash(str | int)
    assert int | int is int
    assert repr(list[int] | None) == "list[int] | None"
    assert isinstance(None, int | None) and issubclass(bool, str | int)
    with raises(TypeError, "unsupported operand"):
        int | "str"


def test_union_tolerates_unhashable_members():
    odd = typing.Annotated[int, []]
    assert (odd | str | odd).__args__ == (odd, str)
    assert odd | str == str | odd
    with raises(TypeError, "unhashable"):
        hash(odd | str)


def test_type_parameters_are_evaluated_late():
    class Box[A: later, *B, **C]: ...  # noqa: F821

    later = int
    a, b, c = Box.__type_params__
    assert (a.__bound__, b.has_default(), c.__default__) == (later, False, typing.NoDefault)
    assert Box.__orig_bases__ == (typing.Generic[a, *b, c],)
    assert (repr(a), repr(c.args)) == ("A", "C.args")


def test_type_alias_may_mention_itself():
    type Tree[A] = A | list[Tree[A]]
    (a,) = Tree.__type_params__
    assert Tree.__value__ == a | list[Tree[a]]
    assert (Tree.__module__, repr(Tree | None)) == (__name__, "Tree | None")


def test_contradictory_type_variables_are_refused():
    with raises(TypeError, "single constraint"):
        typing.TypeVar("V", int)
    with raises(ValueError, "Bivariant"):
        typing.ParamSpec("V", covariant=True, contravariant=True)
    with raises(TypeError, "follows default type parameter"):
        typing.TypeAliasType("A", int, type_params=(U, T))
