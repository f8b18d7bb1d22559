"""What CPython has in place of the Go module of bench/tools.go."""

from typing import Any


async def weather(city: str, days: int) -> dict[str, Any]:
    return {"city": city, "highs": [18, 21, 19][:days]}
