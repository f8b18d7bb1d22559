"""A method-heavy simulation: jobs pass through a workshop's stations, driven by a queue of events."""

import heapq
import random


class Job:
    def __init__(self, number: int, route: list[Station], born: float) -> None:
        self.number = number
        self.route = route
        self.born = born
        self.step = 0

    def next_station(self) -> Station | None:
        if self.step == len(self.route):
            return None
        self.step += 1
        return self.route[self.step - 1]


class Event:
    def __init__(self, time: float) -> None:
        self.time = time

    def __lt__(self, other: Event) -> bool:
        return self.time < other.time

    def happen(self, shop: Workshop) -> None:
        raise NotImplementedError


class Arrival(Event):
    def happen(self, shop: Workshop) -> None:
        shop.jobs += 1
        shop.move(Job(shop.jobs, shop.random.sample(shop.stations, 3), self.time))
        shop.plan(Arrival(self.time + shop.random.random()))


class Completion(Event):
    def __init__(self, time: float, station: Station, job: Job) -> None:
        super().__init__(time)
        self.station = station
        self.job = job

    def happen(self, shop: Workshop) -> None:
        self.station.release(shop)
        shop.move(self.job)


class Station:
    def __init__(self, speed: float) -> None:
        self.speed = speed
        self.waiting: list[Job] = []
        self.busy = False

    @property
    def is_idle(self) -> bool:
        return not self.busy

    def duration(self, job: Job) -> float:
        return 1 / self.speed

    def accept(self, shop: Workshop, job: Job) -> None:
        if self.is_idle:
            self.busy = True
            shop.plan(Completion(shop.now + self.duration(job), station=self, job=job))
        else:
            self.waiting.append(job)

    def release(self, shop: Workshop) -> None:
        self.busy = False
        if self.waiting:
            self.accept(shop, self.waiting.pop(0))


class ErraticStation(Station):
    def duration(self, job: Job) -> float:
        return super().duration(job) * (0.5 + job.number % 3 / 2)


class Workshop:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self.stations = [(Station if n % 2 else ErraticStation)(1.2 + n / 10) for n in range(6)]
        self.events: list[Event] = []
        self.now = self.waited = 0.0
        self.jobs = self.finished = 0

    def plan(self, event: Event) -> None:
        heapq.heappush(self.events, event)

    def move(self, job: Job) -> None:
        if (station := job.next_station()) is not None:
            station.accept(self, job)
        else:
            self.finished += 1
            self.waited += self.now - job.born

    def run(self, jobs: int) -> None:
        self.plan(Arrival(0.0))
        while self.finished < jobs:
            event = heapq.heappop(self.events)
            self.now = event.time
            event.happen(self)


shop = Workshop()
shop.run(60_000)
print(shop.jobs, round(shop.waited / shop.finished, 6))
