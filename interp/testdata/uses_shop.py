"""For mypy, which reports each ignore comment whose error the stub fails to bring about."""

from datetime import datetime
from typing import assert_type

import shop


async def use() -> None:
    page = await shop.find("Oslo", tags=["new"])
    assert_type(page["items"][0]["placed"], datetime)
    assert_type(page["items"][0].get("note"), str | None)
    assert_type(shop.search(3, text="tea")[0]["content-type"], str)
    assert_type(await shop.cart.add(price=1, count=2), shop.Cart)
    async for order in shop.rows(shop.cart, lambda order: order["id"] > 1):
        assert_type(order["lines"][0]["sku"], str)
    shop.dict({"text": "tea"})
    shop.dict(text="tea")
    try:
        shop.fail(1)
    except shop.OverQuota as error:
        assert_type(error.used, int)

    await shop.find(7)  # type: ignore[arg-type]
    shop.search(3)  # type: ignore[call-arg]
    shop.guest.empty_all()  # type: ignore[attr-defined]
    page["itmes"]  # type: ignore[typeddict-item]
