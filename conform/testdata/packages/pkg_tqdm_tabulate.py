"""Show progress with tqdm and lay out tables with tabulate."""
import asyncio
import dataclasses
import io

from tabulate import tabulate
from tqdm import tqdm
from tqdm.asyncio import tqdm_asyncio
from tqdm.contrib.concurrent import thread_map

screen = io.StringIO()
options = {"file": screen, "bar_format": "{l_bar}{bar:10}| {n_fmt}/{total_fmt}", "mininterval": 0, "miniters": 1}
print(sum(tqdm(range(3), desc="sum", **options)), screen.getvalue().split("\r"))
print(tqdm.format_meter(1536, 4096, 2.0, ncols=70, unit="B", unit_scale=True))
print(thread_map(abs, range(-3, 0), max_workers=2, **options))
print(asyncio.run(tqdm_asyncio.gather(*(asyncio.sleep(0, n) for n in range(3)), **options)))

@dataclasses.dataclass
class Body:
    name: str
    radius: int
    mass: float | None

bodies = [Body("Sun", 696000, 1.9891e9), Body("Earth", 6371, 5973.6), Body("Some\ncomet", 2, None)]
for style in "simple", "github", "rounded_grid", "html", "latex":
    print(tabulate(bodies, headers="keys", tablefmt=style, missingval="?", intfmt=","))
