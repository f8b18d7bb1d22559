"""A FastAPI application that validates requests, handshakes and messages."""

from typing import Annotated

from fastapi import Depends, FastAPI, Query, WebSocket, WebSocketException
from pydantic import BaseModel, Field, ValidationError

app = FastAPI()


class Order(BaseModel):
    name: Annotated[str, Field(min_length=1)]
    count: Annotated[int, Field(gt=0)] = 1


@app.post("/orders/{number}", status_code=201)
def place(number: int, order: Order) -> dict[int, Order]:
    return {number: order}


async def user(token: Annotated[str, Query(min_length=3)]):
    if token != "ada":
        raise WebSocketException(1008)
    return token.title()


@app.websocket("/rooms/{room}")
async def talk(socket: WebSocket, room: int, name: Annotated[str, Depends(user)]):
    await socket.accept()
    await socket.send_json({"room": room, "user": name})
    async for text in socket.iter_text():
        if text == "quit":
            raise WebSocketException(4002, "as you wish")
        try:
            await socket.send_text(Order.model_validate_json(text).model_dump_json())
        except ValidationError as error:
            await socket.send_text(error.json(include_url=False))
