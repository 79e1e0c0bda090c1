"""Small repairs that let source build as people really wrote and named it, and run confined."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path

from harness.execution.compile.files import is_source
from harness.execution.compile.sources import Source, bare_code

_JAVA_OUTLINE = re.compile(
    rb"[{}]|\bpublic\s+(?:\w+\s+){0,4}?(?:class|interface|enum|record)\s+([\w$\x80-\xff]+)"
)
_JAVA_MAIN = (b"\x00\x04main", b"([Ljava/lang/String;)V")
# In GBK and Shift JIS a character may end in the byte of a backslash, which at the end of a
# comment would swallow the next line.
_FALSE_BACKSLASH = re.compile(rb"(?m)^((?>[^\n]*?//)[^\n]*[\x81-\xfe]\\)(?=[ \t\r]*\n)")
_SYSTEM_HEADER = re.compile(rb"(?m)^[ \t]*#[ \t]*include[ \t]*<[^>\n]+>")
_PYTHON_CODING = re.compile(rb"(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=]")
_STREAM = rb"\b(sys\.std(?:in|out))"
_REOPENS_ONE = re.compile(_STREAM + rb" *= *open\((?! *(?:[01]\b|sys\.|os\.devnull|./dev/))")
# It is written for a judge, where the file is missing and the call fails.
_TRIES_TO_REOPEN = re.compile(rb"try:\s*sys\.stdin *= *open\(")
_REOPENS_TWO = re.compile(_STREAM + b" *, *" + _STREAM + rb" *= *(open\(.{0,200}?\)) *, *open\(")
_PYTHON_REOPENS = re.compile(rb"(?m)^[^#\n]{0,99}?" + _REOPENS_ONE.pattern)
_SHIMS = Path(__file__).with_name("shims")


def repaired(source: Source, *, legacy: bool, keeps_streams: bool = False) -> Source:
    files = {}
    for name, data in source.files:
        is_data = name != source.entry and not is_source(name)
        match None if is_data else source.language.dialect:
            case "c":
                data = _FALSE_BACKSLASH.sub(rb"\1.", data)
                if legacy:
                    data = _SYSTEM_HEADER.sub(lambda include: include[0].lower(), data)
            case "java":
                data = _utf8(data)
                name = _java_name(name, data)
            case "go":
                name = re.sub(r"[^A-Za-z0-9]", "", posixpath.splitext(name)[0]) + ".go"
                name, data = name if name != ".go" else "main.go", _utf8(data)
            case "javascript" if name == source.entry:
                stem, extension = posixpath.splitext(name)
                name = stem + (extension.lower() if extension.lower().endswith("js") else ".js")
            case "python":
                data = data if _PYTHON_CODING.match(data) else _utf8(data)
                data = _with_standard_streams(data) if keeps_streams else data
            case "rust":
                data = _utf8(data)
        while name in files:
            name = posixpath.join("again", name)
        files[name] = data
    entry = dict(zip(dict(source.files), files, strict=True))[source.entry]
    files |= _shims(source, entry, keeps_streams)
    return replace(source, entry=entry, files=tuple(files.items()))


def reopens_streams(source: Source, built: Path) -> bool:
    """For C and C++, by what the preprocessor left: most such calls are behind an #ifdef.

    testlib's own call does not count. It is how a generator writes several tests, a file for each.
    """
    own = (data for name, data in source.files if not name.endswith("testlib.h"))
    if source.mentions(b"testlib.h") and not any(b"freopen" in data for data in own):
        return False
    if source.language.dialect == "c":
        return any(b"\0freopen\0" in path.read_bytes() for path in built.glob("program"))
    texts = [data for _, data in source.files if source.language.dialect == "python"]
    return any(_PYTHON_REOPENS.search(each) and not _TRIES_TO_REOPEN.search(each) for each in texts)


def java_main_class(source: Source, classes: Path) -> str:
    """The class to start: one that has a main method, and by choice the file's own. Or ""."""
    names = [
        ".".join(path.relative_to(classes).with_suffix("").parts)
        for path in sorted(classes.rglob("*.class"))
        if all(mark in path.read_bytes() for mark in _JAVA_MAIN)
    ]
    own = Path(source.entry).stem
    names.sort(key=lambda name: (name.rpartition(".")[2] != own, not name.endswith("Main")))
    if names:
        return names[0]
    # Since Java 25 a main method may take no arguments.
    return own if re.search(source.language.entry.encode(), bare_code(source.text)) else ""


def _shims(source: Source, entry: str, keeps_streams: bool) -> dict[str, bytes]:
    """Files that replace a library function."""
    dialect, extension = source.language.dialect, Path(entry).suffix
    if dialect == "c":
        names = ["tmpfile"] * source.mentions(b"tmpfile") + ["freopen"] * keeps_streams
        return {f"candycorn_{n}{extension}": (_SHIMS / f"{n}.c").read_bytes() for n in names}
    if dialect == "python" and source.mentions(b"mmap"):
        prelude = posixpath.join(posixpath.dirname(entry), "candycorn_prelude.py")
        return {prelude: (_SHIMS / "private_mmap.py").read_bytes()}
    return {}


def _with_standard_streams(python: bytes) -> bytes:
    """Behind `or`, neither the call to open nor its arguments are evaluated."""
    if _TRIES_TO_REOPEN.search(python):
        return python
    python = _REOPENS_TWO.sub(rb"\1, \2 = \1 or \3, \2 or open(", python)
    return _REOPENS_ONE.sub(rb"\1 = \1 or open(", python)


def _utf8(data: bytes) -> bytes:
    """Comments are often in GBK or Latin-1, which these compilers refuse."""
    return data.decode("utf-8-sig", "replace").encode()


def _java_name(name: str, data: bytes) -> str:
    """javac wants a file named after its public class."""
    folder, stem, depth = posixpath.dirname(name), Path(name).stem, 0
    for token in _JAVA_OUTLINE.finditer(bare_code(data)):
        depth += {b"{": 1, b"}": -1}.get(token[0], 0)
        if token[1] and depth == 0:
            stem = token[1][:200].decode(errors="ignore")
            break
    return posixpath.join(folder, f"{stem}.java")
