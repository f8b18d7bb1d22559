"""decimal: prices calls and taxes, with rounding."""

from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Decimal

CENT = Decimal("0.01")
RATES = [Decimal("0.0013"), Decimal("0.00894")]
TAX = Decimal("0.0675")

total = Decimal()
for n in range(250_000):
    price = (RATES[n % 2] * (n * 37 % 1800)).quantize(CENT, ROUND_HALF_EVEN)
    total += price + (price * TAX).quantize(CENT, rounding=ROUND_DOWN)
    text = str(price)
print(total, text, total / 7)
