"""Small repairs that let source build as people really wrote and named it."""

import posixpath
import re
from pathlib import Path

from harness.execution.sources import Source, with_files

_JAVA_NOISE = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.DOTALL
)
_JAVA_OUTLINE = re.compile(
    r"[{}]|\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)"
)
_JAVA_MAIN = (b"\x00\x04main", b"([Ljava/lang/String;)V")
# In GBK and Shift JIS a character may end in the byte of a backslash, which at the end of a
# comment would swallow the next line.
_FALSE_BACKSLASH = re.compile(rb"(//[^\n]*[\x81-\xfe]\\)(?=[ \t\r]*\n)")
_SYSTEM_HEADER = re.compile(rb"(?m)^[ \t]*#[ \t]*include[ \t]*<[^>\n]+>")


def repaired(source: Source, *, legacy: bool) -> Source:
    files = {}
    for name, data in source.files:
        match source.language.dialect:
            case "c":
                data = _FALSE_BACKSLASH.sub(rb"\1.", data)
                if legacy:
                    data = _SYSTEM_HEADER.sub(lambda include: include[0].lower(), data)
            case "java":
                text = data.decode("utf-8-sig", "replace")
                name, data = _java_name(name, text), text.encode()
            case "go":
                name = re.sub(r"[^A-Za-z0-9]", "", posixpath.splitext(name)[0]) + ".go"
                name = name if name != ".go" else "main.go"
        while name in files:
            name = posixpath.join("again", name)
        files[name] = data
    return with_files(source, files)


def java_main_class(source: Source, classes: Path) -> str:
    """The class to start: the one that has a main method, and by choice the file's own."""
    names = [
        ".".join(path.relative_to(classes).with_suffix("").parts)
        for path in sorted(classes.rglob("*.class"))
        if all(mark in path.read_bytes() for mark in _JAVA_MAIN)
    ]
    own = Path(source.entry).stem
    names.sort(key=lambda name: (name.rpartition(".")[2] != own, not name.endswith("Main")))
    return names[0] if names else own


def _java_name(name: str, text: str) -> str:
    """javac wants a file named after its public class."""
    folder, stem, depth = posixpath.dirname(name), Path(name).stem, 0
    for token in _JAVA_OUTLINE.finditer(_JAVA_NOISE.sub(" ", text)):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[1] and depth == 0:
            stem = token[1][:200]
            break
    return posixpath.join(folder, f"{stem}.java")
