import math

from checks import raises


def test_errors_say_what_was_expected():
    for function, x, message in [
        (math.sqrt, -1, "expected a nonnegative input, got -1.0"),
        (math.log, 0.0, "expected a positive input, got 0.0"),
        (math.sin, math.inf, "expected a finite input, got inf"),
        (math.atanh, 1, "expected a number between -1 and 1, got 1.0"),
        (math.gamma, -2, "expected a noninteger or positive integer, got -2.0"),
    ]:
        with raises(ValueError, message):
            function(x)
        assert math.isnan(function(math.nan))
    for function in math.exp, math.cosh, math.gamma:
        with raises(OverflowError, "math range error"):
            function(1000)


def test_logarithms_accept_ints_beyond_floats():
    assert (math.log10(10**15), math.log2(2**5000), math.log10(10**1000), math.log(8, 2)) == (15, 5000, 1000, 3)


def test_rounding_defers_to_special_methods():
    class Odd(float):
        def __floor__(self):
            return "floor"

    assert (math.floor(Odd(1.5)), math.ceil(Odd(1.5)), math.trunc(-1e20)) == ("floor", 2, -(10**20))


def test_counting_functions_agree():
    for n in range(0, 90, 7):
        assert math.factorial(n) == math.perm(n) == math.prod(range(1, n + 1))
        assert sum(math.comb(n, k) for k in range(n + 2)) == 2**n
    assert math.comb(2**70, 2**70 - 2) == math.perm(2**70, 2) // 2 == 2**69 * (2**70 - 1)


def test_divisors_and_roots():
    assert (math.gcd(), math.gcd(-(2**63)), math.gcd(6 * 2**70, -9)) == (0, 2**63, 3)
    assert (math.lcm(), math.lcm(4, -6), math.lcm(0, 0)) == (1, 12, 0)
    assert [math.isqrt(n * n - 1) for n in (3, 2**31, 2**90)] == [2, 2**31 - 1, 2**90 - 1]


def test_sums_lose_no_precision():
    assert math.fsum([1e100, 1, -1e100]) == 1
    assert math.sumprod([0.1] * 10, [1] * 10) == 1
    assert math.sumprod([2**70, 1], [2, 1]) == 2**71 + 1
    assert math.dist((1, 1), (4, 5)) == math.hypot(3, 4) == 5
    with raises(ValueError, "not the same length"):
        math.sumprod([1], [1, 2])


def test_nextafter_steps_through_zero():
    tiny = math.ulp(0)
    assert [repr(math.nextafter(-tiny, 1, steps=n)) for n in range(3)] == ["-5e-324", "-0.0", "5e-324"]
    assert math.nextafter(-math.inf, math.inf, steps=2**70) == math.inf


def test_one_step_to_zero_keeps_the_sign():
    assert str(math.nextafter(-5e-324, 0.0)) == "-0.0"
    assert str(math.nextafter(-5e-324, 0.0, steps=1)) == "0.0"
    assert str(math.nextafter(0.0, -0.0)) == "-0.0"
