import itertools
import sys
import warnings

from checks import raises, subpy_only

EDGES = [sign * (2**bits + offset) for sign in (1, -1) for bits in (0, 31, 53, 63, 64, 130) for offset in (-1, 0, 1)]


class Count(int):
    pass


class Index:
    def __index__(self):
        return 7


def test_operators_keep_their_identities_across_the_word_size():
    for a, b in itertools.product(EDGES, repeat=2):
        assert a + b - b == a
        assert (a & b) + (a | b) == a + b
        assert a ^ b == (a | b) - (a & b)
        assert (a < b) == (a - b < 0)
        if b:
            q, r = divmod(a, b)
            assert (q, r) == (a // b, a % b)
            assert q * b + r == a
            assert 0 <= r < b or b < r <= 0


def test_shifts_multiply_and_floor():
    for a, count in itertools.product(EDGES, (0, 1, 63, 64, 200)):
        assert a << count == a * 2**count
        assert a >> count == a // 2**count
    assert (0 << 2**70, 5 >> 2**70, -5 >> 2**70) == (0, 0, -1)
    with raises(ValueError, "negative shift count"):
        1 << -(2**70)


def test_results_are_plain_ints():
    for n in Count(5), Count(2**70), True:
        for result in +n, -n, abs(n), n + 0, n >> 0, n**1, n.real, round(n), int(n), n.as_integer_ratio()[0]:
            assert type(result) is int
    assert type(Count.from_bytes(b"\1")) is Count
    assert (True & True) is (True | False) is (True ^ False) is True


def test_powers():
    assert (2**-1, (-1) ** (2**70 + 1), 0 ** (2**70)) == (0.5, -1, 0)
    assert (pow(3, -1, 7), pow(3, 2, -7), pow(2, 2**70, 2**61 - 1)) == (5, -5, 2 ** (2**70 % 61))
    with raises(ValueError, "not invertible"):
        pow(2, -1, 4)
    for args in (2.0, 2, 3), (2, 2.0, 3), (2, 2, 3.0):
        with raises(TypeError, "unless all arguments are integers"):
            pow(*args)


@subpy_only
def test_an_impossible_power_fails_at_once():
    for exponent in 2**40, 2**70:
        with raises(MemoryError):
            3**exponent


def test_conversion_from_text_and_objects():
    assert [int(" -1_0 "), int("0x_f", 0), int(b"11", 2), int("١٢"), int(Index()), int(-2.9)] == [-10, 15, 3, 12, 7, -2]
    assert int(memoryview(b"123")[1:]) == 23
    with raises(ValueError, "invalid literal for int() with base 10: b'x'"):
        int(bytearray(b"x"))
    with raises(TypeError, "non-string with explicit base"):
        int(1, 10)


def test_decimal_conversion_is_limited():
    limit = sys.get_int_max_str_digits()
    assert str(int("9" * limit)) == "9" * limit
    for convert in str, "{:d}".format, "%d".__mod__, lambda _: int("1" * (limit + 1)):
        with raises(ValueError, "Exceeds the limit"):
            convert(10**limit)


def test_bytes_round_trip():
    for n, order in itertools.product(EDGES, ("big", "little")):
        assert int.from_bytes(n.to_bytes(20, order, signed=True), order, signed=True) == n
    with raises(OverflowError, "too big"):
        (128).to_bytes(signed=True)


def test_rounding_goes_to_even():
    assert [round(n, -1) for n in (5, 15, 25, -25, 26)] == [0, 20, 20, -20, 30]
    assert round(25 * 10**30, -31) == 2 * 10**31


def test_formatting():
    assert f"{255:#06x} {-(10**21):,} {True:d} {True} {3:.1f}" == "0x00ff -1,000,000,000,000,000,000,000 1 True 3.0"


def test_inverting_a_bool_is_deprecated():
    with warnings.catch_warnings(action="error"), raises(DeprecationWarning, "Bitwise inversion"):
        True.__invert__()


def test_distinct_numbers_have_distinct_ids():
    values = [0, 1, -1, 0.0, -0.0, 5e-324, True, False, None, 2**70]
    assert len({id(v) for v in values}) == len(values)
