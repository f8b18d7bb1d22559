"""pathlib: joining, taking apart, matching and sorting the paths of a source tree."""

from collections import Counter
from pathlib import PurePosixPath

root = PurePosixPath("/srv/project")
suffixes = [".py", ".txt", ".tar.gz", ".html", ""]
paths = [root / f"part{n % 7}" / f"module{n % 31}" / f"file{n}{suffixes[n % 5]}" for n in range(7000)]

kinds: Counter[str] = Counter()
folders: dict[PurePosixPath, list[str]] = {}
for path in paths:
    kinds[path.suffix] += 1
    folders.setdefault(path.parent, []).append(path.stem)
    if path.match("module1*/*.py") or path.full_match("/srv/**/*.html"):
        kinds["matched"] += 1
built = sorted("/tmp/build" / path.relative_to(root).with_suffix(".o") for path in paths)
print(sorted(kinds.items()), len(folders), built[100], sum(len(path.parts) + len(str(path)) for path in built))
