"""Namespace packages import from a zip that has no directory entries, and merge with disk portions."""
import pathlib
import sys
import tempfile
import zipfile

with tempfile.TemporaryDirectory() as tmp:
    archive = pathlib.Path(tmp, "libs.zip")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as z:
        z.writestr("chat/__init__.py", "NAME = 'chat'\n")
        z.writestr("chat/addons/polls/__init__.py", "from ... import NAME\nTITLE = NAME + ' polls'\n")
        z.writestr("corp/zipped.py", "WHERE = 'zip'\n")
    disk = pathlib.Path(tmp, "site", "corp")
    disk.mkdir(parents=True)
    (disk / "loose.py").write_text("WHERE = 'disk'\n")
    sys.path[:0] = [str(archive), str(disk.parent)]

    import chat.addons.polls
    print(chat.addons.polls.TITLE)
    print("loaders:", [type(m.__spec__.loader).__name__ for m in (chat, chat.addons, chat.addons.polls)])
    from corp import loose, zipped
    print("merged:", zipped.WHERE, loose.WHERE, len(sys.modules["corp"].__path__))
    try:
        import chat.add
    except ModuleNotFoundError as exc:
        print("name prefix is not a directory:", exc)
