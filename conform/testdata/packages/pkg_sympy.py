"""Follow the tutorial of SymPy: algebra, calculus, equations, matrices and printing."""
import pickle

import sympy as sp

x, y = sp.symbols("x y")
f = sp.Function("f")
print(sp.expand((x + y) ** 4), sp.factor(x**6 - 1), sp.simplify(sp.sin(x) ** 2 + sp.cos(x) ** 2), sp.apart(1 / (x**2 - 1)))
print(sp.diff(sp.sin(x) * sp.exp(x), x), sp.integrate(sp.exp(-(x**2)), (x, -sp.oo, sp.oo)), sp.limit(sp.sin(x) / x, x, 0))
print(sp.cos(x).series(x, 0, 6), sp.solve([x + y - 3, x * y - 2]), sp.dsolve(f(x).diff(x, 2) + f(x)))
print(sorted(sp.Matrix([[2, 1], [1, 2]]).eigenvals()), sp.Matrix([[1, x], [y, 1]]).inv())
print(sp.pi.evalf(50), sp.factorint(2**64 + 1), sp.nsolve(sp.cos(x) - x, 1))
parsed = sp.sympify("x**2/3 + sqrt(y)")
print(sp.latex(parsed), sp.ccode(parsed), sp.lambdify((x, y), parsed, "math")(3, 4), pickle.loads(pickle.dumps(parsed)))
print(sp.parse_expr("2*3 + x + x", evaluate=False))
sp.pprint(sp.Integral(parsed, x), use_unicode=True, num_columns=80)
