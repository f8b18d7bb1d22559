"""It passes on CPython too, where hypothesis is installed."""

import importlib.metadata
import math
import random
import struct

from hypothesis._native import __version__
from hypothesis._native.internal import floats
from hypothesis._native.internal.cathetus import cathetus

inf, nan = math.inf, math.nan
assert __version__ == importlib.metadata.version("hypothesis")


def same(got, want):
    assert repr(got) == repr(want), (got, want)


rng = random.Random(1)
for width, code, normal in (16, "e", 2.0**-14), (32, "f", 2.0**-126), (64, "d", 2.0**-1022):
    same(floats.width_smallest_normals(width), normal)
    same(floats.float_of(0.1, width), struct.unpack(code, struct.pack(code, 0.1))[0])
    same(floats.next_up_normal(0.0, width, allow_subnormal=False), normal)
    same(floats.next_up_normal(-normal, width, allow_subnormal=False), -0.0)
    same(floats.next_down_normal(normal, width, allow_subnormal=False), 0.0)
    same(floats.next_down_normal(-0.0, width, allow_subnormal=False), -normal)
    for _ in range(100):
        bits = rng.getrandbits(width)
        (x,) = struct.unpack(">" + code, bits.to_bytes(width // 8))
        same(floats.int_to_float(bits, width), x)
        if math.isfinite(x):
            above = floats.next_up(x, width)
            same(floats.float_to_int(x, width), bits)
            same(floats.float_to_int(above, width), bits - 1 if floats.is_negative(x) else bits + 1)
            same(floats.next_down(above, width), x)
            same(floats.count_between_floats(x, above, width), 2)

same([floats.next_up(x) for x in (-0.0, 0.0, -5e-324, inf, nan)], [0.0, 5e-324, -0.0, inf, nan])
same(floats.next_up(65504.0, 16), inf)
same(floats.count_between_floats(-0.0, 0.0), 2)
same(floats.count_between_floats(-inf, inf), 18437736874454810626)

for function, *args in (floats.float_of, 1e300, 32), (floats.next_up, 1e5, 16), (floats.int_to_float, -1):
    try:
        function(*args)
    except OverflowError:
        continue
    raise AssertionError(args)

for h, a, b in [
    (-5, -3, 4.0),
    (3, 5, nan),
    (nan, inf, nan),
    (inf, nan, inf),
    (inf, inf, nan),
    (1, nan, nan),
    (1.7e308, 1.6e308, 5.744562646538028e307),
    (1e200, 1e-200, 1e200),
    (1e-300, 1e-301, 9.9498743710662e-301),
    (5e-324, 0, 5e-324),
]:
    same(cathetus(h, a), b)
