"""Dicts and sets with tuple keys: a breadth-first search, shortest paths and the game of life."""

import heapq
from collections import Counter, defaultdict, deque

type Cell = tuple[int, int]

SIZE = 190
edges: defaultdict[Cell, list[tuple[Cell, int]]] = defaultdict(list)
for x in range(SIZE):
    for y in range(SIZE):
        for dx, dy in (0, 1), (1, 0), (0, -1), (-1, 0):
            if 0 <= x + dx < SIZE and 0 <= y + dy < SIZE and (x * 7 + y * 3 + dx) % 11:
                edges[x, y].append(((x + dx, y + dy), 1 + x * y % 5))


def reachable(start: Cell) -> int:
    seen, frontier = {start}, deque([start])
    while frontier:
        for neighbour, _ in edges[frontier.popleft()]:
            if neighbour not in seen:
                seen.add(neighbour)
                frontier.append(neighbour)
    return len(seen)


def farthest(start: Cell) -> int:
    best, heap = {start: 0}, [(0, start)]
    while heap:
        distance, cell = heapq.heappop(heap)
        for neighbour, length in edges[cell]:
            if distance + length < best.get(neighbour, 1 << 30):
                best[neighbour] = distance + length
                heapq.heappush(heap, (distance + length, neighbour))
    return max(best.values())


def evolve(alive: set[Cell]) -> set[Cell]:
    counts = Counter((x + dx, y + dy) for x, y in alive for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in alive)}


print([(reachable((n, 1)), farthest((n, 1))) for n in range(3)])
alive = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}
for _ in range(600):
    alive = evolve(alive)
print(len(alive))
