"""Business code: csv, datetime, enum and bisect."""

import bisect
import csv
import enum
import io
from datetime import UTC, datetime, timedelta


class Kind(enum.Enum):
    SALE = "sale"
    REFUND = "refund"


start = datetime(2024, 1, 1, tzinfo=UTC)
file = io.StringIO()
writer = csv.writer(file)
writer.writerow(["when", "kind", "cents"])
for n in range(70_000):
    writer.writerow([(start + timedelta(minutes=37 * n)).isoformat(), "refund" if n % 9 == 0 else "sale", n % 5000])

file.seek(0)
bands, late = [0] * 5, 0
months: dict[str, int] = {}
for row in csv.DictReader(file):
    when, kind, cents = datetime.fromisoformat(row["when"]), Kind(row["kind"]), int(row["cents"])
    bands[bisect.bisect([100, 500, 1000, 4000], cents)] += 1
    late += when.weekday() < 5 and (when - start).days % 30 > 25
    month = when.strftime("%Y-%m")
    months[month] = months.get(month, 0) + (cents if kind is Kind.SALE else -cents)
print(bands, late, max(months.items()))
