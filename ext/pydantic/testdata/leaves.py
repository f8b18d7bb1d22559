import copy
import pickle
import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from uuid import UUID

from checks import raises
from pydantic_core._pydantic_core import (
    MultiHostUrl,
    SchemaError,
    SchemaValidator,
    TzInfo,
    Url,
    ValidationError,
    from_json,
)


def validate(kind, value, **constraints):
    return SchemaValidator({"type": kind, **constraints}).validate_python(value)


def complaint(kind, value, **constraints):
    try:
        validate(kind, value, **constraints)
    except ValidationError as e:
        return e.errors()[0]["msg"]
    raise AssertionError(value)


def test_moments_are_read_from_text_and_numbers():
    assert validate("date", "2020-01-02T00:00") == validate("date", 1577923200) == date(2020, 1, 2)
    assert validate("time", b"01:02+01:00") == time(0, 2, tzinfo=UTC)
    assert validate("datetime", date(2020, 1, 2)) == datetime(2020, 1, 2)
    assert validate("datetime", Decimal("1.5")) == datetime(1970, 1, 1, 0, 0, 1, 500000, UTC)
    assert validate("timedelta", "-P1DT1.5S") == -timedelta(1, 1.5)
    assert complaint("date", "2020-01-02", strict=True) == "Input should be a valid date"
    assert complaint("datetime", "0000-01-01") == "Input should be a valid datetime, year 0 is out of range"


def test_moments_meet_their_constraints():
    assert complaint("date", 0, gt=date(2020, 1, 1)) == "Input should be greater than 2020-01-01"
    assert complaint("timedelta", 99, lt=61) == "Input should be less than 1 minute and 1 second"
    assert complaint("datetime", 0, now_op="future") == "Input should be in the future"
    assert complaint("time", time(1, tzinfo=UTC), tz_constraint=60) == "Timezone offset of 60 required, got 0"
    broken = datetime(2020, 1, 1, tzinfo=tzinfo())
    assert complaint("datetime", broken, tz_constraint="aware").startswith(
        "Invalid datetime object, got NotImplementedError: "
    )


def test_a_parsed_zone_is_like_a_timezone():
    zone = validate("datetime", "2020-01-01T00:00-01:30").tzinfo
    assert (repr(zone), str(zone), zone.dst(None)) == ("TzInfo(-5400)", "-01:30", None)
    assert zone == timezone(timedelta(minutes=-90)) and zone < TzInfo()
    assert {zone, copy.deepcopy(zone), pickle.loads(pickle.dumps(zone))} == {zone}
    assert datetime(2020, 1, 1, 2, tzinfo=UTC).astimezone(zone).minute == 30
    with raises(ValueError):
        TzInfo(86400)


def test_uuids_have_several_forms():
    known = UUID(int=1 << 100, version=4)
    assert {validate("uuid", form, version=4) for form in (known, str(known), known.hex, known.urn, known.bytes)} == {
        known
    }
    assert complaint("uuid", known.hex, version=1) == "UUID version 1 expected"
    assert complaint("uuid", "1-2") == "Input should be a valid UUID, invalid group count: expected 5, found 2"


def test_numbers_are_parsed_and_constrained():
    assert str(validate("decimal", 1.1)) == "1.1"
    assert str(validate("decimal", "1.500", max_digits=2, decimal_places=1, multiple_of=0.5, le=2)) == "1.500"
    assert complaint("decimal", "100", max_digits=3, decimal_places=1).endswith("2 digits before the decimal point")
    assert complaint("decimal", "nan") == "Input should be a finite number"
    assert complaint("decimal", "nan", allow_inf_nan=True, gt=1) == "Input should be greater than 1"
    assert validate("complex", "(1+2j)") == 1 + 2j


def test_urls_are_taken_apart():
    url = validate("url", "HTTP://me@é.com?a=1+2#top", default_port=81, default_path="x")
    assert str(url) == "http://me@xn--9ca.com:81/x?a=1+2#top"
    assert (url.username, url.password, url.unicode_host(), url.port, url.query_params()) == (
        "me",
        None,
        "é.com",
        81,
        [("a", "1 2")],
    )
    assert complaint("url", "a:b", allowed_schemes=["x", "y"]) == "URL scheme should be 'x' or 'y'"
    assert str(Url("http://a", preserve_empty_path=True)) == "http://a"
    with raises(ValidationError):
        Url("nowhere")


def test_urls_are_values():
    several = MultiHostUrl.build(
        scheme="db", hosts=[{"host": "a", "port": 1}, {"host": "b", "username": "u"}], path="x"
    )
    assert repr(several) == "MultiHostUrl('db://a:1,u@b/x')"
    assert [host["port"] for host in several.hosts()] == [1, None]
    for url in several, Url.build(scheme="http", host="a"):
        assert {url, copy.copy(url), copy.deepcopy(url), pickle.loads(pickle.dumps(url))} == {url}
        assert url < type(url)("z://z") and url != str(url)


def test_patterns_have_two_engines():
    assert validate("str", "an é", pattern=r"\b\w$") == "an é"
    assert complaint("str", "a\n", pattern="a$") == "String should match pattern 'a$'"
    assert validate("str", "a\n", pattern="a$", regex_engine="python-re") == "a\n"
    assert validate("str", "A", pattern=re.compile("a", re.IGNORECASE)) == "A"
    with raises(SchemaError):
        validate("str", "", pattern="(?=a)")


def test_json_comes_as_text_or_bytes():
    assert from_json("[1]") == from_json(bytearray(b"[1,"), allow_partial=True) == [1]
    with raises(TypeError):
        from_json(1)
