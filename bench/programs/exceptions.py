"""Exceptions, context managers, decorators and calls with keywords."""

import contextlib
import functools
from collections.abc import Callable, Iterator


class InvalidError(ValueError):
    def __init__(self, text: str, *, field: str) -> None:
        super().__init__(f"{field}: {text}")
        self.field = field


class Counting:
    entered = 0

    def __enter__(self) -> None:
        self.entered += 1

    def __exit__(self, *exc_info: object) -> None:
        pass


@contextlib.contextmanager
def recording(failures: list[str]) -> Iterator[None]:
    try:
        yield
    except InvalidError as error:
        failures.append(error.field)


def retried[**P](function: Callable[P, int]) -> Callable[P, int]:
    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> int:
        try:
            return function(*args, **kwargs)
        except KeyError:
            return 0

    return wrapper


@retried
def parse(record: dict[str, str], field: str, *, base: int = 10, scale: int = 1) -> int:
    try:
        return int(record[field], base) * scale
    except ValueError as error:
        raise InvalidError(record[field], field=field) from error


def main() -> None:
    records, counting, total = [{"n": "12"}, {"n": "x"}, {}, {"n": "7"}], Counting(), 0
    failures: list[str] = []
    for _ in range(50_000):
        for record in records:
            with counting, recording(failures):
                total += parse(record, field="n", scale=2)
    print(total, len(failures), counting.entered)


main()
