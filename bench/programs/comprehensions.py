"""Comprehensions, sorting and grouping over records."""

import itertools
import operator
from typing import NamedTuple


class Sale(NamedTuple):
    region: str
    product: int
    price: float
    units: int


sales = [Sale(f"region{n * 7 % 13}", n * 31 % 499, n * 17 % 1000 / 10, n % 9) for n in range(20_000)]
for _ in range(12):
    large = [sale for sale in sales if sale.price * sale.units > 100]
    products = {sale.product for sale in large if sale.units % 2}
    prices = {sale.product: sale.price for sale in sales if sale.product in products}
    ordered = sorted(large, key=lambda sale: (sale.region, -sale.price))
    totals = {
        region: round(sum(sale.price * sale.units for sale in group))
        for region, group in itertools.groupby(ordered, operator.attrgetter("region"))
    }
    flat = [field for sale in ordered[:5000] for field in sale]
    checks = any(sale.units > 8 for sale in sales), all(price >= 0 for price in prices.values())
print(len(prices), totals, len(flat), checks)
