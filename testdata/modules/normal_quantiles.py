import math
from statistics import NormalDist


def test_quantiles_invert_the_distribution():
    normal = NormalDist(3, 2)
    for p in (1e-30, 0.001, 0.3, 0.5, 0.99):
        assert math.isclose(normal.cdf(normal.inv_cdf(p)), p, rel_tol=1e-12)
