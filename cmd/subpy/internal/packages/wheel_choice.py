"""Runs in place of two modules of pip. It loads the real one, and has it choose the wheels that work on subpy.

pip has no setting for this. By itself it would take no wheel of CPython's, and compile the sources instead.
"""

import glob
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any

import _subpy_packages
from pip._vendor.packaging import tags
from pip._vendor.packaging.utils import canonicalize_name


def platforms() -> list[str]:
    """pip cannot ask subpy for the version of the C library. No library is loaded, so any will do, the oldest first."""
    found = list(tags.platform_tags())
    if sys.platform != "linux":
        return found
    if glob.glob("/lib/ld-musl-*") and not glob.glob("/lib*/ld-linux*"):
        kinds = ["musllinux_1_1", "musllinux_1_2"]
    else:
        kinds = ["manylinux1", "manylinux2010", "manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 50))]
    return found + [f"{kind}_{os.uname().machine}" for kind in kinds]


def accept_cpython_wheels(module: Any) -> None:
    """Put CPython's tags after subpy's own, so that the pure wheel of a release wins."""
    own_tags = module.get_supported

    def get_supported(version: Any = None, platforms: Any = None, impl: Any = None, abis: Any = None) -> list[Any]:
        supported = own_tags(version, platforms, impl, abis)
        if impl or abis:  # the user names another Python
            return list(supported)
        supported += own_tags(version, platforms or this_machine, "cp", [f"cp{version or 314}"])
        return sorted(dict.fromkeys(supported), key=lambda tag: tag.abi.startswith(("cp", "abi3")))

    this_machine = platforms()
    module.get_supported = get_supported


def keep_cores_to_their_releases(module: Any) -> None:
    """Pass over the sources of a core, and its compiled wheels of releases that subpy does not stand in for."""
    cores = {canonicalize_name(core[0]): (name, core[1]) for name, core in _subpy_packages.cores().items()}
    evaluate = module.LinkEvaluator.evaluate_link

    def evaluate_link(self: Any, link: Any) -> tuple[Any, str]:
        kind, version = evaluate(self, link)
        core = cores.get(canonicalize_name(self.project_name))
        if kind is not module.LinkType.candidate or core is None or self._target_python.implementation:
            return kind, version
        name, releases = core
        if not link.is_wheel:
            return module.LinkType.format_unsupported, f"subpy needs a wheel of {self.project_name}, not its sources"
        if link.filename.endswith("-none-any.whl") or _subpy_packages.stands_in_for(name, version):
            return kind, version
        # pip shows the reasons of this kind when it finds nothing to install.
        return module.LinkType.requires_python_mismatch, f"{version} (subpy stands in for {releases})"

    module.LinkEvaluator.evaluate_link = evaluate_link


def load_real_module() -> Any:
    spec = PathFinder.find_spec(__name__, sys.modules[__name__.rpartition(".")[0]].__path__)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)
    sys.modules[__name__] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if __name__.endswith(".compatibility_tags"):
    accept_cpython_wheels(load_real_module())
else:
    keep_cores_to_their_releases(load_real_module())
