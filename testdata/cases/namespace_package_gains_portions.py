"""An imported namespace package picks up portions created later or added to sys.path later."""
import importlib
import pathlib
import sys
import tempfile

with tempfile.TemporaryDirectory() as tmp:
    def install(site, name):
        folder = pathlib.Path(tmp, site, "acme")
        folder.mkdir(parents=True)
        (folder / f"{name}.py").write_text(f"SITE = {site!r}\n")

    install("s1", "red")
    install("s3", "blue")
    pathlib.Path(tmp, "s2").mkdir()
    sys.path[:0] = [str(pathlib.Path(tmp, s)) for s in ("s1", "s2")]
    import acme.red
    print("file, origin, portions:", acme.__file__, acme.__spec__.origin, len(acme.__path__))

    install("s2", "green")
    importlib.invalidate_caches()
    import acme.green
    print("created later:", acme.green.SITE, len(acme.__path__))

    sys.path.append(str(pathlib.Path(tmp, "s3")))
    import acme.blue
    print("appended later:", acme.blue.SITE, len(acme.__path__))
    print("loader:", type(acme.__spec__.loader).__name__)
