"""A zipapp with a shebang prefix runs from the command line and reads its own package data."""
import pathlib
import subprocess
import sys
import tempfile
import zipapp

with tempfile.TemporaryDirectory() as tmp:
    package = pathlib.Path(tmp, "src", "greeter")
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("")
    (package / "motto.txt").write_text("packed and ready")
    (package / "cli.py").write_text("""\
import importlib.resources, pkgutil, sys
def main():
    print("args:", sys.argv[1:], "archive first on path:", sys.path[0].endswith(".pyz"))
    print("implicit anchor:", (importlib.resources.files() / "motto.txt").read_text())
    print("get_data:", pkgutil.get_data("greeter", "motto.txt"))
    print("listing:", sorted(p.name for p in importlib.resources.files("greeter").iterdir()))
    sys.exit(7)
""")
    app = pathlib.Path(tmp, "greeter.pyz")
    zipapp.create_archive(package.parent, app, interpreter="/usr/bin/env python3", main="greeter.cli:main")
    done = subprocess.run([sys.executable, str(app), "-v", "two words"], capture_output=True, text=True, timeout=20)
    print(done.stdout, end="")
    print("exit:", done.returncode, "stderr:", repr(done.stderr))
