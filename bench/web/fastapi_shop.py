"""A small FastAPI application that validates what it takes and what it gives."""

from datetime import date
from typing import Annotated

from fastapi import FastAPI, Query  # type: ignore[import-not-found]
from pydantic import BaseModel, Field

app = FastAPI()


class Line(BaseModel):  # type: ignore[misc]
    sku: Annotated[str, Field(pattern=r"^[A-Z]{2}-\d+$")]
    count: Annotated[int, Field(gt=0)]
    price: float


class Order(BaseModel):  # type: ignore[misc]
    customer: Annotated[str, Field(min_length=1, max_length=80)]
    due: date
    lines: list[Line]


class Item(BaseModel):  # type: ignore[misc]
    id: int
    name: str
    page: int
    order: Order | None = None


async def describe(number: int, page: Annotated[int, Query(ge=1)] = 1) -> Item:
    return Item(id=number, name=f"item {number}", page=page)


async def place(number: int, order: Order, page: Annotated[int, Query(ge=1)] = 1) -> Item:
    return Item(id=number, name=f"item {number}", page=page, order=order)


app.add_api_route("/items/{number}", describe, methods=["GET"])
app.add_api_route("/items/{number}", place, methods=["POST"])
