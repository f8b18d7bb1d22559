"""Writes receipts from a template that is frozen with the package."""

import json
from fractions import Fraction
from importlib import resources
from string import Template


def receipt(order: str) -> str:
    """Return the receipt for an order in JSON."""
    fields = json.loads(order, parse_float=Fraction)
    template = resources.files(__name__).joinpath("templates/receipt.txt").read_text("utf-8")
    return Template(template).substitute(name=fields["name"], total=f"{sum(fields['prices']):.2f}")
