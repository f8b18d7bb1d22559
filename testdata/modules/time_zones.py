import io
import pickle
import struct
import sys
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

HOUR = timedelta(hours=1)


def raised(kind, f, *args):
    try:
        f(*args)
    except kind as error:
        return str(error)
    raise AssertionError("no error")


def zone_with_rule(rule):
    header = b"TZif3" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 0, 0)
    return ZoneInfo.from_file(io.BytesIO(2 * header + f"\n{rule}\n".encode()))


def test_the_native_class_is_used():
    assert ZoneInfo is sys.modules["_zoneinfo"].ZoneInfo


def test_the_fold_chooses_a_side_of_a_change():
    paris = ZoneInfo("Europe/Paris")
    for year, gap, repeat in ((1999, 28, 31), (2100, 28, 31), (2024, 31, 27)):  # from the table, and from the rule
        skipped, repeated = datetime(year, 3, gap, 2, 30, tzinfo=paris), datetime(year, 10, repeat, 2, 30, tzinfo=paris)
        assert [d.replace(fold=fold).tzname() for d in (skipped, repeated) for fold in (0, 1)] == ["CET", "CEST", "CEST", "CET"]
        first = repeated.astimezone(UTC)
        local = [(first + n * HOUR).astimezone(paris) for n in range(3)]
        assert [(d.hour, d.fold, d.dst()) for d in local] == [(2, 0, HOUR), (2, 1, 0 * HOUR), (3, 0, 0 * HOUR)]


def test_a_subclass_of_datetime_gets_its_fold():
    class Moment(datetime):
        pass

    local = Moment(2024, 10, 27, 1, 30, tzinfo=UTC).astimezone(ZoneInfo("Europe/Paris"))
    assert (type(local), local.hour, local.fold) == (Moment, 2, 1)


def test_only_a_zone_that_never_changed_knows_a_bare_time():
    assert time(tzinfo=ZoneInfo("Etc/GMT+3")).utcoffset() == -3 * HOUR
    assert time(tzinfo=ZoneInfo("Asia/Tokyo")).utcoffset() is None


def test_rules_cover_the_south_and_negative_savings():
    for rule, january, july in (
        ("AEST-10AEDT,M10.1.0,M4.1.0/3", ("AEDT", 11, 1), ("AEST", 10, 0)),
        ("IST-1GMT0,M10.5.0,M3.5.0/1", ("GMT", 0, -1), ("IST", 1, 0)),
        ("<-03>3<-02>,J60/-2,300/167", ("-03", -3, 0), ("-02", -2, 1)),
        ("<+0545>-5:45", ("+0545", 5.75, 0), ("+0545", 5.75, 0)),
    ):
        days = [datetime(2024, month, 15, tzinfo=zone_with_rule(rule)) for month in (1, 7)]
        assert [(d.tzname(), d.utcoffset() / HOUR, d.dst() / HOUR) for d in days] == [january, july]
    for rule in ("PST8PDT", "+11", "AAA25", "AAA4BBB,M13.1.1,M1.1.1", "AAA4BBB,J60/2:0,J300", "AAA4BBB,J60,J300,"):
        assert rule in raised(ValueError, zone_with_rule, rule)


def test_a_key_has_one_zone_in_each_class():
    class Own(ZoneInfo):
        pass

    lima = ZoneInfo("America/Lima")
    others = [ZoneInfo(f"Etc/GMT+{n}") for n in range(1, 11)]
    assert ZoneInfo("America/Lima") is lima is not ZoneInfo.no_cache("America/Lima")
    assert Own("America/Lima") is Own("America/Lima") is not lima
    ZoneInfo.clear_cache(only_keys=["America/Lima"])
    assert ZoneInfo("America/Lima") is not lima and ZoneInfo("Etc/GMT+1") is others[0]
    assert "Nowhere" in raised(ZoneInfoNotFoundError, ZoneInfo, "Nowhere")


def test_a_pickle_holds_the_key():
    cached, fresh = ZoneInfo("Asia/Tokyo"), ZoneInfo.no_cache("Asia/Tokyo")
    assert pickle.loads(pickle.dumps(cached)) is cached
    twin = pickle.loads(pickle.dumps(fresh))
    assert twin is not cached and (str(twin), repr(twin)) == ("Asia/Tokyo", "zoneinfo.ZoneInfo(key='Asia/Tokyo')")
    assert "file" in raised(pickle.PicklingError, pickle.dumps, zone_with_rule("UTC0"))
