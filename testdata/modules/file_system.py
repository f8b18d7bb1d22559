import errno
import os
import tempfile

from checks import raises


def test_descriptors_read_and_write():
    with tempfile.TemporaryDirectory() as folder:
        fd = os.open(f"{folder}/f", os.O_RDWR | os.O_CREAT, 0o600)
        assert os.write(fd, b"hello") == 5 and os.lseek(fd, 1, os.SEEK_SET) == 1
        assert os.read(fd, 100) == b"ello" and os.pread(fd, 2, 0) == b"he" and os.stat(fd).st_size == 5
        os.utime(fd, ns=(1, 2_500_000_000))
        assert os.fstat(fd).st_mtime == 2.5 and os.fstat(fd)[8] == 2
        os.close(fd)
        with raises(OSError) as caught:
            os.close(fd)
        assert caught.exception.errno == errno.EBADF


def test_listings_have_the_type_of_their_path():
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(f"{folder}/é")
        os.symlink("é", f"{folder}/link")
        assert sorted(os.listdir(os.fsencode(folder))) == [b"link", "é".encode()]
        with os.scandir(folder) as entries:
            found = {e.name: (e.is_dir(), e.is_dir(follow_symlinks=False), e.path) for e in entries}
        assert found == {"é": (True, True, f"{folder}/é"), "link": (True, False, f"{folder}/link")}


def test_errors_name_their_files():
    with raises(FileNotFoundError, "'/missing/a' -> '/missing/b'"):
        os.rename("/missing/a", "/missing/b")
    with raises(TypeError, "stat: path should be string, bytes, os.PathLike or integer, not float"):
        os.stat(1.0)
    with raises(ValueError, "embedded null"):
        os.stat("a\0")


def test_sysconf_takes_a_name_or_its_number():
    assert os.sysconf("SC_PAGE_SIZE") == os.sysconf(os.sysconf_names["SC_PAGESIZE"]) >= 4096
    with raises(ValueError, "unrecognized configuration name"):
        os.sysconf("SC_NOTHING")
    with raises(OSError):
        os.sysconf(-1)
