"""Installs the copy of pip that the command holds. It uses no network."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import _subpy_packages

__all__ = ["bootstrap", "version"]


def version() -> str:
    """Return the version of pip that bootstrap installs."""
    return _subpy_packages.pip_version()


def bootstrap(
    *,
    root: str | None = None,
    upgrade: bool = False,
    user: bool = False,
    altinstall: bool = False,
    default_pip: bool = False,
    verbosity: int = 0,
) -> None:
    """Install pip for the running Python, or below root."""
    if altinstall and default_pip:
        raise ValueError("Cannot use altinstall and default_pip together")
    sys.audit("ensurepip.bootstrap", root)

    settings = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    settings["PIP_CONFIG_FILE"] = os.devnull
    if not default_pip:
        settings["ENSUREPIP_OPTIONS"] = "altinstall" if altinstall else "install"  # tells pip which scripts to omit

    options = ["--verbose"] * verbosity + ["--upgrade"] * upgrade + ["--user"] * user
    if root:
        options += ["--root", root]
    with tempfile.TemporaryDirectory() as folder:
        wheel = Path(folder, f"pip-{version()}-py3-none-any.whl")
        wheel.write_bytes(_subpy_packages.pip_wheel())
        python = [sys.executable, *["-I"] * sys.flags.isolated]
        install = ["install", "--no-cache-dir", "--no-index", "--find-links", folder, *options, "pip"]
        subprocess.run([*python, str(wheel / "pip"), *install], env=settings, check=True)


def _main() -> None:
    parser = argparse.ArgumentParser(prog="subpy -m ensurepip", description=__doc__)
    parser.add_argument("--version", action="version", version=f"pip {version()}")
    parser.add_argument("-v", "--verbose", action="count", default=0, dest="verbosity", help="say more")
    parser.add_argument("-U", "--upgrade", action="store_true", help="replace an older pip")
    parser.add_argument("--user", action="store_true", help="install in the user's site-packages")
    parser.add_argument("--root", help="install below this folder, as if it were /")
    parser.add_argument("--altinstall", action="store_true", help="install only the script pip3.14")
    parser.add_argument("--default-pip", action="store_true", help="install the script pip, too")
    bootstrap(**vars(parser.parse_args()))


if __name__ == "__main__":
    _main()
