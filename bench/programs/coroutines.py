"""asyncio: a tree of tasks, a queue between workers, and deep awaits."""

import asyncio


async def spread(depth: int) -> int:
    if depth == 0:
        await asyncio.sleep(0)
        return 1
    return sum(await asyncio.gather(*(spread(depth - 1) for _ in range(5))))


async def fibonacci(n: int) -> int:
    return n if n < 2 else await fibonacci(n - 1) + await fibonacci(n - 2)


async def consume(queue: asyncio.Queue[int]) -> int:
    total = 0
    while (item := await queue.get()) >= 0:
        total += item
    return total


async def main() -> None:
    print(await spread(6), await fibonacci(28))
    queue: asyncio.Queue[int] = asyncio.Queue(8)
    async with asyncio.TaskGroup() as group:
        workers = [group.create_task(consume(queue)) for _ in range(4)]
        for item in [*range(50_000), -1, -1, -1, -1]:
            await queue.put(item)
    print(sum(worker.result() for worker in workers))


asyncio.run(main())
