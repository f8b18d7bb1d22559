"""Takes the items of an asynchronous iterable one call at a time."""

import asyncio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterable, Awaitable


class Pump:
    """One task runs the whole iteration, since time-outs, task groups and context variables are tied to a task."""

    def __init__(self, iterable: AsyncIterable[object]) -> None:
        self.iterator = aiter(iterable)
        self.items: list[object] = []
        self.task: asyncio.Task[None] | None = None
        self.is_wanted = asyncio.Event()
        self.has_news = asyncio.Event()
        self.is_closing = False

    async def advance(self) -> tuple[object, ...]:
        """Return a tuple of the next item, which is empty at the end."""
        if self.task is None:
            self.task = asyncio.create_task(self.run())
            self.task.add_done_callback(lambda _: self.has_news.set())
        elif self.task.get_loop().is_closed():
            raise RuntimeError("the stream's event loop was closed when another call was stopped")
        if not self.items and not self.task.done():
            self.has_news.clear()
            self.is_wanted.set()
            await self.has_news.wait()
        if self.items:
            return (self.items.pop(0),)
        await self.task
        return ()

    async def run(self) -> None:
        step: Awaitable[object] = anext(self.iterator)
        try:
            while True:
                self.items.append(await step)
                self.is_wanted.clear()
                self.has_news.set()
                try:
                    await self.is_wanted.wait()
                except asyncio.CancelledError as cancellation:  # the generator may have asked for it, with a time-out
                    if not (throw := getattr(self.iterator, "athrow", None)):
                        raise
                    step = throw(cancellation)
                    continue
                if self.is_closing:
                    break
                step = anext(self.iterator)
        except StopAsyncIteration:
            return
        if close := getattr(self.iterator, "aclose", None):
            await close()

    async def close(self) -> None:
        if self.task is not None and not self.task.done() and not self.task.get_loop().is_closed():
            self.is_closing = True
            self.is_wanted.set()
            await self.task
