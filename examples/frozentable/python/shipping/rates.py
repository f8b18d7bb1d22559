import math

CENTS_PER_KILO = {"home": 120, "abroad": 450}


def quote(zone: str, kilos: float) -> int:
    """Return the price in cents. Each kilo that is begun counts in full."""
    return CENTS_PER_KILO[zone] * math.ceil(kilos)
