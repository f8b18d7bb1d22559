"""The event loop of an ASGI worker. Go holds the state of each request; this makes it awaitable."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Protocol

type Message = dict[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]
type Application = Callable[[Message, Receive, Send], Awaitable[None]]

# A socket that never has to wait gives the other tasks a turn after this many messages.
MESSAGES_PER_TURN = 16


class Link(Protocol):
    """One request, in Go. After an answer of "not yet", an event says when to ask again."""

    def begin[A, R](self, function: Callable[[A], R], argument: A, /) -> R: ...
    def scope(self) -> Message | None: ...
    def receive(self) -> Message | None: ...
    def is_drained(self) -> bool: ...
    def send(self, message: Message, /) -> None: ...
    def end(self, error: BaseException | None, /) -> None: ...


class Port(Protocol):
    """The worker, in Go. Its descriptor is readable while there are events."""

    def fileno(self) -> int: ...
    def take_events(self) -> list[tuple[str, int, Link]]: ...
    def ready(self) -> None: ...
    def report(self, what: str, error: BaseException, /) -> None: ...


class Request:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.waiters: list[asyncio.Future[None]] = []
        self.error: BaseException | None = None
        self.messages = 0

    async def run(self, app: Application, state: Message) -> None:
        try:
            if scope := self.link.scope():
                scope["state"] = state.copy()
                if scope["type"] == "http":
                    scope["asgi"] = {"version": "3.0", "spec_version": "2.4"}
                    await app(scope, self.receive, self.send)
                else:
                    scope["asgi"] = {"version": "3.0", "spec_version": "2.5"}
                    await app(scope, self.receive_in_turn, self.send_in_turn)
        except BaseException as error:  # even SystemExit ends only this request
            self.error = error

    def change(self) -> asyncio.Future[None]:
        self.waiters = [waiter for waiter in self.waiters if not waiter.done()]
        self.waiters.append(asyncio.Future())
        return self.waiters[-1]

    def wake(self) -> None:
        for waiter in self.waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def receive(self) -> Message:
        while (message := self.link.receive()) is None:
            await self.change()
        return message

    async def send(self, message: Message) -> None:
        while not self.link.is_drained():
            await self.change()
        self.link.send(message)
        while not self.link.is_drained():
            await self.change()

    async def take_turns(self) -> None:
        self.messages += 1
        if self.messages % MESSAGES_PER_TURN == 0:
            await asyncio.sleep(0)

    async def receive_in_turn(self) -> Message:
        await self.take_turns()
        return await self.receive()

    async def send_in_turn(self, message: Message) -> None:
        await self.send(message)
        await self.take_turns()


class LifespanError(Exception):
    pass


class Lifespan:
    def __init__(self, app: Application, state: Message) -> None:
        self.events: asyncio.Queue[Message] = asyncio.Queue()
        self.phase = ""
        self.answer: asyncio.Future[Message] = asyncio.Future()
        self.error: BaseException | None = None
        self.has_listened = False
        self.task = asyncio.create_task(self.run(app, state))

    async def run(self, app: Application, state: Message) -> None:
        scope = {"type": "lifespan", "asgi": {"version": "3.0", "spec_version": "2.0"}, "state": state}
        try:
            await app(scope, self.receive, self.send)
        except BaseException as error:
            self.error = error

    async def receive(self) -> Message:
        self.has_listened = True
        return await self.events.get()

    async def send(self, message: Message) -> None:
        if self.answer.done() or message["type"] not in (f"{self.phase}.complete", f"{self.phase}.failed"):
            raise RuntimeError(f"unexpected ASGI message {message['type']!r} in the lifespan")
        self.answer.set_result(message)

    async def announce(self, phase: str) -> BaseException | None:
        """Raise if the application says that the phase failed. Return what it raised in place of an answer."""
        self.phase, self.answer, self.error = phase, asyncio.Future(), None
        self.events.put_nowait({"type": phase})
        outcomes: list[asyncio.Future[Any]] = [self.answer, self.task]
        await asyncio.wait(outcomes, return_when=asyncio.FIRST_COMPLETED)
        if not self.answer.done():
            return self.error
        if self.answer.result()["type"].endswith(".failed"):
            raise LifespanError(f"{phase} failed: {self.answer.result().get('message', '')}")
        return None


class Worker:
    def __init__(self, port: Port, app: Application) -> None:
        self.port, self.app = port, app
        self.state: Message = {}
        self.requests: dict[int, tuple[Request, asyncio.Task[None]]] = {}
        self.finishing = asyncio.Event()

    async def run(self) -> None:
        lifespan = Lifespan(self.app, self.state)
        if (error := await lifespan.announce("lifespan.startup")) and lifespan.has_listened:
            self.port.report("serving without a lifespan", error)
        asyncio.get_running_loop().add_reader(self.port, self.dispatch)
        self.port.ready()
        await self.finishing.wait()
        try:
            error = await lifespan.announce("lifespan.shutdown")
        except LifespanError as failure:
            error = failure
        if error:
            self.port.report("the lifespan's shutdown failed", error)

    def dispatch(self) -> None:
        for kind, number, link in self.port.take_events():
            if kind == "start":
                self.start(number, Request(link))
            elif kind == "finish":
                self.finishing.set()
            elif number in self.requests:
                request, task = self.requests[number]
                if kind == "cancel":
                    task.cancel()
                else:
                    request.wake()

    def start(self, number: int, request: Request) -> None:
        task = request.link.begin(start_task, request.run(self.app, self.state))
        if task.done():
            request.link.end(request.error)
            return

        def end(_: object) -> None:
            del self.requests[number]
            request.link.end(request.error)

        self.requests[number] = request, task
        task.add_done_callback(end)


def start_task(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Take the first step at once, which spares a request that never waits two turns of the loop."""
    loop = asyncio.get_running_loop()
    if loop.get_task_factory() is not None:  # it may not know of eager_start
        return loop.create_task(work)
    return asyncio.Task(work, loop=loop, eager_start=True)


def serve(port: Port, app: Application) -> None:
    asyncio.run(Worker(port, app).run())
