"""sympy: expanding, differentiating, substituting, factoring and printing."""

import os
import zlib

os.environ["SYMPY_GROUND_TYPES"] = "python"  # and not gmpy2, which only CPython can load
os.environ["MPMATH_NOGMPY"] = "1"

import sympy  # type: ignore[import-not-found]

x, y, z = sympy.symbols("x y z")
results = [
    sympy.expand((x + 2 * y + z + 1) ** 5),
    sympy.diff(sympy.sin(x * y) * sympy.exp(x**2), x, 3).subs(y, 2),
    sympy.factor(x**8 - y**8),
    sympy.Matrix(3, 3, lambda i, j: x**i + j * y + int(i == j)).det(method="berkowitz").expand(),
]
print([zlib.crc32(str(result).encode()) for result in results])
