"""pwd, grp, resource, _locale and faulthandler."""

import faulthandler
import grp
import locale
import os
import pwd
import resource
import select
import signal

from checks import raises


def test_user_is_found_by_id_and_name():
    root = pwd.getpwuid(0)
    assert root.pw_name == "root" and pwd.getpwnam("root") == root and root in pwd.getpwall()
    for unknown in -1, 2**128:
        with raises(KeyError):
            pwd.getpwuid(unknown)
    with raises(KeyError, "name not found: 'no one'"):
        pwd.getpwnam("no one")


def test_group_is_found_by_id_and_name():
    group = grp.getgrgid(0)
    assert grp.getgrnam(group.gr_name).gr_gid == 0 and isinstance(group.gr_mem, list)
    with raises(ValueError):
        grp.getgrnam("a\0b")


def test_limits_and_usage():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    assert soft > 0 and (hard == resource.RLIM_INFINITY or soft <= hard)
    assert isinstance(resource.getrusage(resource.RUSAGE_SELF).ru_utime, float)
    with raises(ValueError, "invalid resource"):
        resource.getrlimit(-1)
    with raises(ValueError, "invalid who"):
        resource.getrusage(1000)


def test_locale_is_saved_and_restored():
    saved = locale.setlocale(locale.LC_ALL)
    assert locale.setlocale(locale.LC_ALL, "C") == "C"
    assert locale.nl_langinfo(locale.ABDAY_2) == "Mon" and locale.nl_langinfo(locale.MON_12) == "December"
    assert locale.localeconv()["decimal_point"] == "." and locale.strcoll("B", "a") < 0
    with raises(locale.Error, "unsupported"):
        locale.setlocale(locale.LC_ALL, "no_SUCH")
    assert locale.setlocale(locale.LC_ALL, saved) == saved


def dumped_by(action):
    r, w = os.pipe()
    try:
        action(w)
        assert select.select([r], [], [], 10)[0]
        text = b""
        while b"in dumped_by" not in text:
            text += os.read(r, 1 << 16)
        return text.decode()
    finally:
        faulthandler.cancel_dump_traceback_later()
        os.close(r)
        os.close(w)


def test_dump_starts_with_the_innermost_frame():
    lines = dumped_by(lambda fd: faulthandler.dump_traceback(fd, all_threads=False)).splitlines()
    assert lines[0] == "Stack (most recent call first):" and lines[1].endswith("in <lambda>")


def test_watchdog_dumps_a_waiting_thread():
    text = dumped_by(lambda fd: faulthandler.dump_traceback_later(0.01, file=fd))
    assert text.startswith("Timeout (0:00:00.010000)!\nThread 0x")


def test_fatal_signals_cannot_be_registered():
    with raises(RuntimeError, "use enable"):
        faulthandler.register(signal.SIGSEGV, 2)


def test_enable_is_undone_once():
    faulthandler.enable(2)
    assert faulthandler.is_enabled() and faulthandler.disable() and not faulthandler.disable()
