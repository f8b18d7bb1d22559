import pickle
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from checks import raises


class Repeating(tzinfo):
    def utcoffset(self, dt):
        return timedelta(hours=-4 - dt.fold)

    def dst(self, dt):
        return timedelta(hours=1 - dt.fold)


def test_the_types_are_native():
    import _datetime

    assert datetime is _datetime.datetime


def test_durations_normalize_and_round_half_to_even():
    assert repr(timedelta(microseconds=-1)) == "datetime.timedelta(days=-1, seconds=86399, microseconds=999999)"
    assert [timedelta(microseconds=n).microseconds for n in (0.5, 1.5, 2.5)] == [0, 2, 2]
    assert timedelta(microseconds=5) / 2 == timedelta(microseconds=2)
    assert str(timedelta(hours=25) * 1.5) == "1 day, 13:30:00"
    assert divmod(timedelta.max, timedelta(1)) == (999999999, timedelta(1, 0, -1))
    with raises(OverflowError):
        timedelta.max + timedelta.resolution


def test_the_calendar_has_ends_and_leap_years():
    assert date(2024, 2, 28) + timedelta(1) == date(2024, 2, 29)
    assert date.max.toordinal() == 3652059
    assert date(2021, 1, 3).isocalendar() == (2020, 53, 7)
    with raises(ValueError):
        date(1900, 2, 29)
    with raises(OverflowError):
        datetime.min - timedelta.resolution


def test_iso_formats():
    moment = datetime(2020, 12, 31, 1, 2, 3, 400000, timezone(timedelta(hours=5, minutes=30)))
    assert moment.isoformat() == "2020-12-31T01:02:03.400000+05:30"
    assert datetime.fromisoformat("2020W534T010203,4+0530") == moment
    assert datetime.fromisoformat("2020-12-31T24:00Z") == datetime(2021, 1, 1, tzinfo=UTC)
    for text in "", "2020-1231", "2020-12-31T", "2020-12-31T01:0203", "2021-W53-1":
        with raises(ValueError):
            datetime.fromisoformat(text)


def test_naive_values_have_no_offset():
    moment = datetime(2020, 1, 2, 3, 4, fold=1)
    assert (moment.utcoffset(), moment.dst(), moment.tzname()) == (None, None, None)
    assert f"{moment} {moment:%z%Z}" == "2020-01-02 03:04:00 "
    assert hash(moment) == hash(moment.replace(fold=0))
    with raises(TypeError):
        moment - moment.replace(tzinfo=UTC)


def test_percent_directives():
    assert f"{datetime(33, 1, 2, 0, 0, 0, 5, UTC):%Y %f %:z %Z %%z}" == "0033 000005 +00:00 UTC %z"
    assert date.strptime("2.1.2020", "%d.%m.%Y") == date(2020, 1, 2)
    assert time.strptime("7:05", "%H:%M") == time(7, 5)


def test_a_repeated_time_has_two_moments_and_one_hash():
    first = datetime(2020, 11, 1, 1, 30, tzinfo=Repeating())
    second = first.replace(fold=1)
    assert second.timestamp() - first.timestamp() == 3600
    assert first == second
    assert hash(first) == hash(second)
    assert first != first.astimezone(UTC)


def test_pickles_have_the_state_of_cpython():
    moment = datetime(2020, 11, 1, 1, 30, 0, 258, fold=1)
    assert moment.__reduce_ex__(4) == (datetime, (b"\x07\xe4\x8b\x01\x01\x1e\x00\x00\x01\x02",))
    for value in moment, moment.date(), moment.time(), timedelta(1, 2, 3), UTC, timezone.max:
        assert repr(pickle.loads(pickle.dumps(value))) == repr(value)


def test_arithmetic_keeps_the_subclass():
    class Moment(datetime):
        pass

    assert type(Moment(2020, 1, 1) + timedelta(1)) is Moment
    assert type(Moment.now(UTC).astimezone()) is Moment
