import contextvars
import copy
import decimal
import pickle
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from checks import raises, subpy_only


def test_the_native_module_is_used():
    import _decimal

    assert Decimal is _decimal.Decimal


def test_coefficients_cross_64_bits():
    top = Decimal(2**64 - 1)
    assert top + 1 == 2**64 and top + 1 - 1 == top
    assert str(top * 10) == "184467440737095516150"
    assert divmod(top * 7 + 3, top) == (7, 3)
    assert str(Decimal(10**25).normalize()) == "1E+25"


def test_each_rounding_mode_settles_ties():
    wanted = {
        "UP": (3, -6), "DOWN": (2, -5), "CEILING": (3, -5), "FLOOR": (2, -6),
        "HALF_UP": (3, -6), "HALF_DOWN": (2, -5), "HALF_EVEN": (2, -6), "05UP": (2, -6),
    }  # fmt: skip
    for mode, pair in wanted.items():
        assert tuple(Decimal(x).quantize(1, "ROUND_" + mode) for x in ("2.5", "-5.5")) == pair


def test_functions_are_rounded_to_the_precision():
    assert str(Decimal(2).sqrt()) == "1.414213562373095048801688724"
    assert str(Decimal(1).exp()) == "2.718281828459045235360287471"
    assert str(Decimal(10).ln()) == "2.302585092994045684017991455"
    assert str(Decimal(2).log10()) == "0.3010299956639811952137388947"
    assert str(Decimal("6.25") ** Decimal("0.5")) == "2.500000000000000000000000000"
    assert pow(Decimal(7), Decimal("1e3"), 13) == pow(7, 1000, 13)


@subpy_only
def test_powers_are_correctly_rounded_in_directed_modes():
    c = Context(prec=9, rounding=decimal.ROUND_FLOOR)
    assert str(c.power(Decimal("9.99999999999999999999"), 5)) == "99999.9999"


def test_exact_results_are_cheap_at_any_precision():
    with localcontext(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN):
        assert Decimal(1) / 8 == Decimal("0.125") and Decimal(144).sqrt() == 12
        with raises(MemoryError):
            Decimal(1) / 3


@subpy_only
def test_results_too_large_for_memory_are_refused():
    huge = Decimal("1e999999999999999")
    c = Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
    for attempt in (
        lambda: int(huge),
        lambda: format(huge, "f"),
        lambda: format(Decimal(1), "999999999999999"),
        lambda: c.add(huge, 1),
        lambda: c.exp(1),
        lambda: c.sqrt(2),
    ):
        with raises(MemoryError):
            attempt()


def test_signals_set_flags_and_traps_raise():
    c = Context(prec=3, Emax=9, traps=[])
    assert c.multiply(10**6, 10**6).is_infinite()
    assert {s for s in c.flags if c.flags[s]} == {decimal.Overflow, decimal.Inexact, decimal.Rounded}
    c.traps[decimal.DivisionByZero] = True
    with raises(ZeroDivisionError):
        c.divide(1, 0)
    with raises(decimal.InvalidOperation, "ConversionSyntax"):
        Decimal("1e")


def test_the_current_context_is_a_context_variable():
    with localcontext(prec=5):
        assert str(Decimal(1) / 3) == "0.33333"
        assert contextvars.Context().run(decimal.getcontext).prec == 28
    assert decimal.getcontext().prec == 28


def test_equal_numbers_of_other_types_compare_and_hash_alike():
    x = Decimal("-2.50")
    for other in (-2.5, Fraction(-5, 2), complex(-2.5)):
        assert x == other and hash(x) == hash(other)
    assert Decimal("0.1") < 0.1 and Decimal("0.3") < Fraction(1, 3)
    with localcontext(traps=[decimal.FloatOperation]), raises(TypeError):
        sorted([x, 1.0])


def test_conversions_are_exact():
    assert Decimal(" ١_٢.50 ").as_tuple() == (0, (1, 2, 5, 0), -2)
    assert str(Decimal((1, (4, 2), "N"))) == "-sNaN42"
    assert Decimal.from_number(0.1).as_integer_ratio() == (0.1).as_integer_ratio()
    with raises(TypeError):
        Decimal.from_number("1")


def test_formatting():
    x = Decimal("-1234.56785")
    assert format(x, "013,.2f") == "-0,001,234.57"
    assert f"{x:*^12.2e} {x:.1%} {x:_._f}" == "**-1.23e+3** -123456.8% -1_234.567_85"
    assert f"{Decimal('-0.001'):z.1f}" == "0.0"
    assert Decimal("1.2e4").to_eng_string() == "12E+3"


def test_numbers_and_contexts_survive_pickling():
    c = decimal.IEEEContext(64)
    assert (c.prec, c.Emax, c.clamp) == (16, 384, 1)
    for value in (Decimal("-1.20E+7"), Decimal("NaN5"), c):
        assert repr(pickle.loads(pickle.dumps(value))) == repr(copy.copy(value)) == repr(value)
