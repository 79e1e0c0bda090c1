"""Mutants: a right solution with one small mistake, of a kind that contestants make."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from harness.execution.compile.sources import Source

_TEMPLATE = re.compile(r"(?<=[\w ])<(?:[\w\s,:*&]|\[\]|\(\))*(?:\([\w\s,:*&]*\))?>(?!=)")
_CHANGES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(?:long long(?: int)?|int64_t)\b", "int"),
    (r"(?<![<>-])([<>])=", r"\1"),
    (r"(?<![<>-])([<>])(?![<>=])", r"\1="),
    (r"(?<![+\-eE])[+-] ?1\b(?![.'])", ""),
    (r"(?<![\w.'])[1-9]\d{2,}\b(?![.'])", lambda number: str(int(number[0]) // 2)),
    (r"\b(\d)e(\d+)\b", lambda number: f"{number[1]}e{max(0, int(number[2]) - 1)}"),
    (r"(?<!long )(?<!define )\b(?:ll|long)\b(?! long|;| =)", "int"),
    (r"\b(\d+)(?:LL|ll|L)\b", r"\1"),
    (r"% ?(?:MOD|mod|M)\b", ""),
    (r"(?<!long )\bdouble\b", "float"),
    (r"\bwhile\b", "if"),
    (r"(?<![\w.'])0\b(?![.'])", "1"),
    (r"(?<![\w.'])[1-9]\b(?![.'])", lambda number: str(int(number[0]) + 1)),
    (r"\b(?:min|max)\b", lambda word: "max" if word[0] == "min" else "min"),
    (r"\b(?:lower|upper)_bound\b", lambda word: "upper_bound" if word[0] < "u" else "lower_bound"),
    (r"&&|\|\|", lambda sign: "||" if sign[0] == "&&" else "&&"),
    (r"\b(?:and|or)\b", lambda word: "or" if word[0] == "and" else "and"),
    (r"[=!]=", lambda sign: "!=" if sign[0] == "==" else "=="),
    (r"(?<![+\-eE])[+-](?![+\->])", lambda sign: "-" if sign[0] == "+" else "+"),
]
"""Those that tests miss most often come first."""


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    before: str
    after: str
    code: str
    """The whole line, as it has become."""
    source: Source


def mutants_of(source: Source, file: str) -> Iterator[Mutant]:
    """Some of them will not build."""
    text = source.text.decode(errors="surrogateescape")
    code, seen = _code_alone(source, text), {text}
    for pattern, change in _CHANGES:
        for found in re.finditer(pattern, code):
            after = found.expand(change) if isinstance(change, str) else change(found)
            changed = text[: found.start()] + after + text[found.end() :]
            if after == "int" and "%lld" in text:  # Or the mistake would be in the format alone.
                changed = re.sub(pattern, after, text).replace("%lld", "%d")
            if changed in seen:
                continue
            seen.add(changed)
            line = text.count("\n", 0, found.start()) + 1
            files = dict(source.files) | {source.entry: changed.encode(errors="surrogateescape")}
            shown = changed.split("\n")[line - 1].strip().encode(errors="replace").decode()
            yield Mutant(
                file, line, found[0], after, shown, replace(source, files=(*files.items(),))
            )


def _code_alone(source: Source, text: str) -> str:
    """With comments, strings and the brackets of templates blanked, and all else in its place."""
    from pygments.token import Comment, String

    from harness.execution.compile.lexing import tokens

    kept = []
    for kind, value in tokens(source.language, text):
        is_code = kind is Comment.Preproc or not (kind in Comment or kind in String)
        kept.append(value if is_code else " " * len(value))
    code = "".join(kept)
    for _ in range(0 if source.language.dialect == "python" else 4):
        code = _TEMPLATE.sub(lambda found: f" {found[0][1:-1]} ", code)
    return code
