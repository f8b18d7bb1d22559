import warnings

from checks import raises

INF, NAN = float("inf"), float("nan")


class Real(float):
    pass


class Point(complex):
    pass


def test_floats_compare_exactly_with_ints():
    assert 2.0**53 < 2**53 + 1
    assert 1e308 < 10**400 < INF
    assert complex(2**53) != 2**53 + 1
    assert not (NAN < 1 or NAN >= 1 or NAN == 2**70)


def test_equal_numbers_hash_alike():
    for n in 0, -1, 2**61, -(2**100):
        assert hash(n) == hash(float(n)) == hash(complex(n)) == hash(Real(n))
    assert hash(NAN) == object.__hash__(NAN)


def test_division_floors():
    assert (divmod(-7.0, 2), 7 % -2.0, repr(0.0 % -1)) == ((-4.0, 1.0), -1.0, "-0.0")
    for divide in 1.0.__truediv__, 1.0.__floordiv__, 1.0.__mod__, 1.0.__divmod__, 1j.__truediv__:
        with raises(ZeroDivisionError, "division by zero"):
            divide(0)


def test_powers():
    assert abs((-4.0) ** 0.5 - 2j) < 1e-15
    assert (1 + 1j) ** 2 == 2j
    with raises(OverflowError, "Numerical result out of range"):
        1e300**2
    with raises(ValueError, "complex modulo"):
        pow(1j, 2, 3)


def test_rounding_uses_the_exact_value():
    assert [round(0.5), round(1.5), round(2.675, 2), round(1e22), round(25.0, -1)] == [0, 2, 2.67, 10**22, 20.0]
    with raises(OverflowError, "infinity"):
        round(INF)


def test_exact_forms_round_trip():
    for x in 0.1, -5e-324, 1.7e308, 3.0:
        numerator, denominator = x.as_integer_ratio()
        assert float(repr(x)) == float.fromhex(x.hex()) == numerator / denominator == x


def test_class_methods_make_instances_of_subclasses():
    assert type(Real.fromhex("1")) is type(Real.from_number(1)) is type(Real("1")) is Real
    assert type(Point.from_number(1)) is type(Point("1j")) is type(Point(1, imag=2)) is Point
    assert type(+Real(1)) is float
    assert type(+Point(1)) is complex
    for cls in float, complex:
        with raises(TypeError, "must be real number"):
            cls.from_number("1")


def test_a_real_operand_has_no_imaginary_part():
    z = complex(INF, -0.0)
    assert {repr(z + 1), repr(1 + z), repr(z - 1), repr(z * 2), repr(2 * z), repr(z / 2)} == {"(inf-0j)"}
    assert repr(1 - complex(0, 0)) == "(1-0j)"


def test_complex_keeps_the_signs_of_zeros():
    assert [repr(complex(a, b)) for a in (0.0, -0.0) for b in (0.0, -0.0)] == ["0j", "-0j", "(-0+0j)", "(-0-0j)"]


def test_complex_parts_are_deprecated():
    with warnings.catch_warnings(action="ignore"):
        assert complex(1 + 2j, 3 + 4j) == -3 + 5j
    with warnings.catch_warnings(action="error"), raises(DeprecationWarning, "'imag' must be a real number"):
        complex(1, 1j)


def test_formatting():
    assert f"{1234.5:,.2f} {0.25:.0%} {-0.01:z.1f} {1 + 2j:.1f}" == "1,234.50 25% 0.0 1.0+2.0j"
