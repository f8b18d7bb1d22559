"""Async generators: a pipeline of stages, async comprehensions and context managers."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager


async def rows(count: int) -> AsyncGenerator[tuple[int, str]]:
    for n in range(count):
        if n % 500 == 0:
            await asyncio.sleep(0)
        yield n, "error" if n % 7 == 0 else "ok"


async def successes(source: AsyncIterator[tuple[int, str]]) -> AsyncIterator[int]:
    async for n, status in source:
        if status == "ok":
            yield n


async def batches(source: AsyncIterator[int], size: int) -> AsyncIterator[list[int]]:
    batch = []
    async for item in source:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []


@asynccontextmanager
async def transaction(log: list[int]) -> AsyncIterator[list[int]]:
    pending: list[int] = []
    yield pending
    log.append(sum(pending))


async def main() -> None:
    log: list[int] = []
    async with aclosing(rows(500_000)) as source:
        async for batch in batches(successes(source), 20):
            async with transaction(log) as pending:
                pending.extend(batch)
    print(len(log), sum(log), sum([n async for n in successes(rows(300_000)) if n % 3]))


asyncio.run(main())
