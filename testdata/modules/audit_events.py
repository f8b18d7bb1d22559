import _thread
import contextlib
import gc
import os
import socket
import subprocess
import sys
import tempfile

from checks import raises

listeners = []  # a hook cannot be removed, so one hook serves every test
sys.addaudithook(lambda event, args: [listen(event, args) for listen in listeners])


@contextlib.contextmanager
def listening(listen):
    listeners.append(listen)
    try:
        yield
    finally:
        listeners.pop()


def heard(event, function, *args):
    """Returns the arguments of the one event of that name that a call raises."""
    found = []
    with listening(lambda name, arguments: name == event and found.append(arguments)):
        function(*args)
    (arguments,) = found
    return arguments


def test_code_is_announced_before_it_is_compiled_or_run():
    assert heard("compile", compile, b"1", "name", "eval") == (b"1", "name")
    code = compile("1", "name", "eval")
    assert heard("exec", exec, code) == heard("exec", eval, code) == (code,)
    del sys.modules[__import__("colorsys").__name__]
    assert heard("import", __import__, "colorsys") == ("colorsys", None, sys.path, sys.meta_path, sys.path_hooks)


def test_file_operations_give_their_paths():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        assert heard("open", lambda: open("a", "w").close())[:2] == ("a", "w")
        assert heard("open", lambda: os.close(os.open("a", os.O_RDONLY)))[:2] == ("a", None)
        assert heard("os.chdir", os.chdir, ".") == (".",)
        assert heard("os.mkdir", os.mkdir, "d", 0o700) == ("d", 0o700, -1)
        assert heard("os.listdir", os.listdir) == (None,)
        assert heard("os.scandir", lambda: os.scandir("d").close()) == ("d",)
        assert heard("os.rmdir", os.rmdir, "d") == ("d", -1)
        assert heard("os.chmod", os.chmod, "a", 0o600) == ("a", 0o600, -1)
        assert heard("os.chown", os.chown, "a", os.getuid(), os.getgid()) == ("a", os.getuid(), os.getgid(), -1)
        assert heard("os.utime", os.utime, "a", (1, 2)) == ("a", (1, 2), None, -1)
        assert heard("os.truncate", os.truncate, "a", 3) == ("a", 3)
        assert heard("os.link", os.link, "a", "b") == ("a", "b", -1, -1)
        assert heard("os.symlink", os.symlink, "a", "c") == ("a", "c", -1)
        assert heard("os.rename", os.replace, "b", "c") == ("b", "c", -1, -1)
        assert heard("os.remove", os.unlink, b"c") == (b"c", -1)


def test_processes_and_the_environment():
    assert heard("os.putenv", os.putenv, "AUDITED", "1") == (b"AUDITED", b"1")
    assert heard("os.unsetenv", os.unsetenv, "AUDITED") == (b"AUDITED",)
    assert heard("os.system", os.system, ":") == (b":",)
    assert heard("os.kill", os.kill, os.getpid(), 0) == (os.getpid(), 0)
    assert heard("subprocess.Popen", subprocess.run, ["sh", "-c", ":"]) == ("sh", ["sh", "-c", ":"], None, None)


def test_sockets_give_their_addresses():
    assert heard("socket.gethostname", socket.gethostname) == ()
    assert heard("socket.gethostbyname", socket.gethostbyname, "127.0.0.1") == ("127.0.0.1",)
    assert heard("socket.__new__", lambda: socket.socket(socket.AF_INET).close())[1] == socket.AF_INET
    with socket.socket() as server, socket.socket() as client:
        assert heard("socket.bind", server.bind, ("127.0.0.1", 0)) == (server, ("127.0.0.1", 0))
        server.listen()
        assert heard("socket.connect", client.connect, server.getsockname()) == (client, server.getsockname())


def test_threads_and_the_collector():
    assert heard("_thread.start_joinable_thread", lambda: _thread.start_joinable_thread(int).join())[:2] == (int, 1)
    assert heard("gc.get_referents", gc.get_referents, 1, 2) == ((1, 2),)
    assert heard("gc.get_objects", gc.get_objects) == (-1,)


def test_hook_that_raises_stops_the_operation():
    def refuse(event, _):
        if event in ("os.mkdir", "os.exec"):
            raise PermissionError(event)

    with tempfile.TemporaryDirectory() as folder, listening(refuse):
        with raises(PermissionError, "os.mkdir"):
            os.mkdir(folder + "/d")
        with raises(PermissionError, "os.exec"):
            os.execv(folder + "/missing", ["missing"])
        assert os.listdir(folder) == []


def test_a_hook_is_traced_only_if_it_asks():
    def hook(event, args):
        pass

    def calls_during_an_event():
        calls = []
        sys.settrace(lambda frame, event, arg: calls.append(frame.f_code.co_name))
        sys.audit("test.traced")
        sys.settrace(None)
        return calls

    sys.addaudithook(hook)
    assert calls_during_an_event() == []
    hook.__cantrace__ = True
    assert "hook" in calls_during_an_event()
