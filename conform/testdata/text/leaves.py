"""Dates, times, durations, UUIDs, decimals and complex numbers, from Python, JSON and strings."""

import json
import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

from cases import COUNT, chance, mutate, options, outcome, pick, report, rng, some
from pydantic_core import SchemaValidator

PIECES = [*"0123456789" * 2, *"-+:., TtZz_PDdYMWHSe{}xé\u2212", "days", "00", "999999999"]
ZONES = [None, UTC, timezone(timedelta(hours=1)), timezone(-timedelta(hours=5, minutes=30))]


def subclass(base):
    return type("Sub", (base,), {})


def number():
    whole = pick(
        [
            rng.randrange(10 ** rng.randint(1, 20)),
            86400 * rng.randrange(10 ** rng.randint(1, 8)),
            2 * 10**10 + rng.randint(-1, 1),
        ]
    )
    return pick([1, 1, -1]) * pick([whole, whole, float(whole), whole + round(rng.random(), rng.randint(1, 8))])


def moment():
    day = date.fromordinal(pick([rng.randint(2, 730_000), rng.randint(800_000, 3_652_058), 737_425]))
    clock = time(rng.randrange(24), rng.randrange(60), pick([0, 59]), pick([0, 5000, 123456]))
    return datetime.combine(day, pick([clock, clock, time()]), pick(ZONES))


def duration():
    return timedelta(pick([0, 1, -1, 400]), pick([0, 1, rng.randrange(86400)]), pick([0, 1, 250000]))


def duration_text():
    def quantities(units):
        return "".join(
            f"{rng.randrange(10 ** pick([1, 2, 2, 10]))}{pick(['', '', '', '', '.5', ',1234567'])}{u}"
            for u in units
            if chance(0.4)
        )

    clock = f"{rng.randrange(10 ** pick([1, 2, 2, 11]))}:{rng.randrange(61):02}" + pick(["", ":07", ":07.1234567"])
    days = f"{rng.randrange(500)}{pick(['d', ' D', ' day', ' days,'])}"
    return pick(["", "", "-", "+"]) + pick(
        [f"P{quantities('YMWD')}T{quantities('HMS')}", clock, days, f"{days} {clock}", str(duration())]
    )


def moment_text():
    m = moment()
    return pick([m.isoformat(pick("T _")), m.isoformat(timespec="minutes"), str(m.date()), str(number())])


def identifier():
    return UUID(int=rng.getrandbits(128), version=pick([None, 1, 4, 7]))


def identifier_text():
    u = identifier()
    return pick([str(u), str(u).upper(), u.hex, u.urn, f"{{{u}}}"])


def decimal():
    return Decimal(
        pick(["", "-"]) + pick("019") + some("0015", 4) + "." + some("0015", 4) + pick(["", "", "e2", "e-3"])
    )


def bounds(make):
    return {name: make() for name in ("le", "lt", "ge", "gt") if chance(0.12)}


def clock_rules():
    return options(
        0.15, tz_constraint=["aware", "naive", 0, 3600], microseconds_precision=["error", "error", "truncate"]
    )


def now_rules():
    return options(0.15, now_op=["past", "future"], now_utc_offset=[0, -7200])


# For each type: an instance, a text and some constraints.
TYPES = {
    "date": (
        lambda: pick([moment(), moment().date(), subclass(date)(2020, 1, 1)]),
        moment_text,
        lambda: bounds(lambda: moment().date()) | now_rules(),
    ),
    "datetime": (
        lambda: pick([moment(), moment().date(), subclass(datetime)(2020, 1, 1)]),
        moment_text,
        lambda: bounds(moment) | clock_rules() | now_rules(),
    ),
    "time": (
        lambda: pick([moment().timetz(), subclass(time)(1)]),
        lambda: moment().timetz().isoformat(pick(["auto", "minutes"])),
        lambda: bounds(lambda: moment().timetz()) | clock_rules(),
    ),
    "timedelta": (
        lambda: pick([duration(), subclass(timedelta)(1)]),
        duration_text,
        lambda: bounds(duration) | options(0.2, microseconds_precision=["error"]),
    ),
    "uuid": (
        lambda: pick([identifier(), identifier().bytes, subclass(UUID)(int=1)]),
        identifier_text,
        lambda: options(0.3, version=[1, 4, 7]),
    ),
    "decimal": (
        lambda: pick([decimal(), subclass(Decimal)(1), Decimal("nan"), tuple(decimal().as_tuple())]),
        lambda: pick([str(decimal()), str(decimal()), str(decimal()), "inf", "NaN"]),
        lambda: (
            bounds(decimal)
            | options(0.25, max_digits=[0, 3, 6], decimal_places=[0, 2], multiple_of=[2, "0.05"], allow_inf_nan=[True])
        ),
    ),
    "complex": (lambda: pick([1 + 2j, subclass(complex)(1)]), lambda: pick(["1+2j", " (1e3-j) ", "infj", "4"]), dict),
}
ODDITIES = [
    None,
    True,
    [],
    "",
    "\ud800",
    float("nan"),
    float("inf"),
    -0.0,
    10**30,
    Decimal("1.5"),
    Fraction(7, 2),
    bytearray(b"1"),
    b"\xff",
]


def rival(schema, exactness):
    """A union whose result tells whether schema matched better than something that comes before it."""
    anything = {"type": "function-plain", "function": {"type": "no-info", "function": lambda _: "rival"}}
    lax = {"type": "chain", "steps": [anything, {"type": "bytes"}]}
    return {"type": "union", "choices": [lax, schema] if exactness == "lax" else [schema, anything]}


def wraps_round(name, value):
    """The real core lets some huge numbers overflow, and may accept what is left. Ours refuses them."""
    if name == "timedelta":
        return isinstance(value, (int, float)) and 86400 * 2**32 <= abs(value) < 2**63
    return name.startswith("date") and isinstance(value, (str, bytes)) and re.match(r"b?'[-+]?\d{20}", repr(value))


def validate(schema, config, source, value, strict):
    result = getattr(SchemaValidator(schema, config), "validate_" + source)(value, strict=strict)
    return type(result).__name__, result, result is value, getattr(result, "is_safe", None)


for _ in range(COUNT):
    name = pick([*TYPES, "datetime", "timedelta"])
    instance, text, constraints = TYPES[name]
    source, value = pick(["python", "python", "json", "strings"]), mutate(text(), PIECES)
    if source == "python":
        value = pick([value, value, value, value.encode(), instance(), instance(), number(), pick(ODDITIES)])
    elif source == "json":
        value = json.dumps(
            pick([value, value, value, number(), pick([None, True, [], float("nan"), float("inf"), 10**30])])
        )
    if wraps_round(name, json.loads(value) if source == "json" else value):
        continue
    schema = {"type": name} | constraints() | options(0.15, strict=[True, False])
    config = options(0.15, val_temporal_unit=["seconds", "milliseconds", "infer"], strict=[True])
    strict, exactness = pick([None] * 6 + [True, False]), pick([None] * 8 + ["lax", "exact"])
    whole = rival(schema, exactness) if exactness else schema
    report(source, value, schema, config, strict, exactness, outcome(validate, whole, config, source, value, strict))
