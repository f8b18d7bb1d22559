import copy
import warnings
from annotationlib import Format, ForwardRef, get_annotations
from fractions import Fraction
from string.templatelib import Interpolation, Template
from typing import Optional, Union

from checks import raises


def test_a_template_keeps_its_parts_apart():
    width = 3
    template = t"a{width!r:>{width}}b{width=}"
    assert template.strings == ("a", "bwidth=", "")
    assert repr(template.interpolations) == "(Interpolation(3, 'width', 'r', '>3'), Interpolation(3, 'width', 'r', ''))"
    assert (t"a" + t"b{width}").strings == Template("a", "b", Interpolation(3)).strings == ("ab", "")
    assert copy.deepcopy(template).values == (3, 3)
    with raises(TypeError, "can only concatenate string.templatelib.Template"):
        template + "text"


def test_annotations_are_evaluated_on_demand_in_any_format():
    namespace = {}
    exec("def f(a: Later, b: int = 1) -> list[Later]: pass", namespace)
    f = namespace["f"]
    assert f.__annotate__.__qualname__ == "f.__annotate__"
    assert get_annotations(f, format=Format.STRING) == {"a": "Later", "b": "int", "return": "list[Later]"}
    assert isinstance(get_annotations(f, format=Format.FORWARDREF)["a"], ForwardRef)
    with raises(NameError, "Later"):
        get_annotations(f)
    namespace["Later"] = str
    assert f.__annotations__ == {"a": str, "b": int, "return": list[str]}


def test_except_takes_several_classes_without_brackets():
    exec("try: 1 / 0\nexcept ValueError, ZeroDivisionError: pass")
    with raises(SyntaxError, "multiple exception types must be parenthesized when using 'as'"):
        exec("try: pass\nexcept ValueError, KeyError as e: pass")


def test_leaving_a_finally_block_warns():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        exec("def f():\n try: pass\n finally: return")
    assert [str(warning.message) for warning in caught] == ["'return' in a 'finally' block"]


def test_a_strict_map_needs_equal_lengths():
    with raises(ValueError, "map() argument 3 is shorter than arguments 1-2"):
        list(map(max, [1, 2], [1, 2], [1], strict=True))


def test_from_number_refuses_text():
    assert float.from_number(Fraction(1, 2)) == complex.from_number(0.5) == 0.5
    for cls in float, complex:
        with raises(TypeError, "must be real number, not str"):
            cls.from_number("1")


def test_both_spellings_of_a_union_make_one_class():
    assert type(int | str) is type(Union[int, str]) is Union
    assert repr(Optional[int]) == "int | None"
    with raises(TypeError, "object is not iterable"):
        iter(int | str)


def test_errors_name_the_cause():
    with raises(ValueError, "too many values to unpack (expected 2, got 3)"):
        _, _ = [1, 2, 3]
    with raises(TypeError, "cannot use 'list' as a dict key (unhashable type: 'list')"):
        dict([([], 1)])
    with raises(TypeError, "NotImplemented should not be used in a boolean context"):
        bool(NotImplemented)
    with raises(SyntaxError, "'elif' block follows an 'else' block"):
        exec("if 1: pass\nelse: pass\nelif 1: pass")
