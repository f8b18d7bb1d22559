import _stat

from checks import raises


def test_a_mode_has_a_kind_and_permissions():
    assert _stat.S_ISDIR(0o41777) and not _stat.S_ISREG(0o41777)
    assert (_stat.S_IFMT(0o41777), _stat.S_IMODE(0o41777)) == (_stat.S_IFDIR, 0o1777)
    assert [_stat.filemode(mode) for mode in (0o41777, 0o106744, 0)] == ["drwxrwxrwt", "-rwsr-Sr--", "?---------"]
    with raises(OverflowError):
        _stat.S_ISDIR(-1)
