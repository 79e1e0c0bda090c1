"""Small repairs that let source build as people really wrote and named it, and run confined."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.execution.compile.files import is_source
from harness.execution.compile.sources import Source, bare_code
from harness.execution.compile.streams import SHIMS, stream_shims, without_leftovers

_JAVA_OUTLINE = re.compile(
    rb"[{}]|\bpublic\s+(?:\w+\s+){0,4}?(?:class|interface|enum|record)\s+([\w$\x80-\xff]+)"
)
_JAVA_MAIN = (b"\x00\x04main", b"([Ljava/lang/String;)V")
# In GBK and Shift JIS a character may end in the byte of a backslash, which at the end of a
# comment would swallow the next line.
_FALSE_BACKSLASH = re.compile(rb"(?m)^((?>[^\n]*?//)[^\n]*[\x81-\xfe]\\)(?=[ \t\r]*\n)")
_SYSTEM_HEADER = re.compile(rb"(?m)^[ \t]*#[ \t]*include[ \t]*<[^>\n]+>")
_SEARCHES_FOLDERS = """
import os, sys
sys.path += [os.path.normpath(os.path.join(sys.path[0], each)) for each in {!a}]
"""
"""Python that lets a program import from all of its folders, as an editor's project would."""
_PYTHON_CODING = re.compile(rb"(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=]")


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
                data = without_leftovers(data) if keeps_streams else data
            case "rust":
                data = _utf8(data)
        while name in files:
            name = posixpath.join("again", name)
        files[name] = data
    entry = dict(zip(dict(source.files), files, strict=True))[source.entry]
    return replace(source, entry=entry, files=tuple(files.items()))


def java_main_class(source: Source, classes: Path) -> str:
    """The name of a class with a main method, preferably the entry file's own. "" if none."""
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


def with_shims(source: Source, keeps_streams: bool, ignores_prompts: bool) -> Source:
    """The source with the files that replace a library function."""
    dialect, entry = source.language.dialect, source.entry
    shims = stream_shims(source, entry) if keeps_streams else {}
    if dialect == "c" and source.mentions(b"tmpfile"):
        shims[f"candycorn_tmpfile{Path(entry).suffix}"] = (SHIMS / "tmpfile.c").read_bytes()
    if dialect == "python":
        shims |= _beside_a_script(source, ignores_prompts)
    return replace(source, files=(*source.files, *shims.items()))


def _beside_a_script(source: Source, ignores_prompts: bool) -> dict[str, bytes]:
    """The files to put beside a Python program: its author's data, and what runs before it."""
    folder = posixpath.dirname(source.entry)
    wanted = {"private_mmap.py": source.mentions(b"mmap"), "no_prompts.py": ignores_prompts}
    prelude = b"".join((SHIMS / name).read_bytes() for name in wanted if wanted[name])
    places = {str(each) for name, _ in source.files for each in PurePosixPath(name).parents}
    if others := sorted({posixpath.relpath(f"/{each}", f"/{folder}") for each in places} - {"."}):
        prelude += _SEARCHES_FOLDERS.format(others).encode()
    files = dict(source.data_files) | ({"candycorn_prelude.py": prelude} if prelude else {})
    return {posixpath.join(folder, name): data for name, data in files.items()}


def _utf8(data: bytes) -> bytes:
    """The bytes made valid UTF-8. Some compilers refuse even a comment in GBK or Latin-1."""
    return data.decode("utf-8-sig", "replace").encode()


def _java_name(name: str, data: bytes) -> str:
    """The file name that javac demands for this source: that of its public class."""
    folder, stem, depth = posixpath.dirname(name), Path(name).stem, 0
    for token in _JAVA_OUTLINE.finditer(bare_code(data)):
        depth += {b"{": 1, b"}": -1}.get(token[0], 0)
        if token[1] and depth == 0:
            stem = token[1][:200].decode(errors="ignore")
            break
    return posixpath.join(folder, f"{stem}.java")
