"""Reading a package that may come from a stranger: nothing outside it is ever opened."""

import re
from pathlib import Path

from harness.archives import Member, demand_inside, file_member
from harness.folders import files_under

# The format's own pattern, with the one extension in its table of languages that breaks it.
_VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}(?:(?<=\.c)\+\+)?")
_LEFTOVER = re.compile(r"__pycache__|__MACOSX|a\.out|.*\.(?:class|exe|o|obj|pyc)")


def package_files(path: Path, root: Path) -> list[Path]:
    """The file itself, or each file below the folder. Links within the package are followed."""

    def is_wanted(each: Path) -> bool:
        if _is_ignored(each):
            return False
        demand_inside(each, root)
        return True

    demand_inside(path, root)
    found = files_under(path, is_wanted) if path.is_dir() else [path]
    return [each for each in found if each.is_file()]


def children(folder: Path) -> list[Path]:
    """A folder's entries, without build output and the names that the package format ignores."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if not _is_ignored(path)]


def _is_ignored(path: Path) -> bool:
    return not _VALID_NAME.fullmatch(path.name) or _LEFTOVER.fullmatch(path.name) is not None


def ignored_files(root: Path) -> list[Path]:
    """The tests and submissions that may be meant to count, and are ignored for their names."""
    paths = [*root.glob("data/s*/**/*.in"), *root.glob("submissions/*/*")]
    parts = {path: path.relative_to(root).parts for path in paths}
    meant = (p for p in paths if not any(e[0] == "." or _LEFTOVER.fullmatch(e) for e in parts[p]))
    return sorted(path for path in meant if not all(map(_VALID_NAME.fullmatch, parts[path])))


def valid_name(name: str) -> str:
    """The path with `_` for each character for which the package format would ignore it."""
    parts = (re.sub(r"^[.-]|[^a-zA-Z0-9_.-]", "_", part) for part in name.split("/"))
    return "/".join(parts)


def members_under(path: Path, root: Path) -> list[Member]:
    top = path if path.is_dir() else path.parent
    return [file_member(each, *each.relative_to(top).parts) for each in package_files(path, root)]
