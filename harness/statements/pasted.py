"""Repairing plain text that a browser has copied, in which formulas have lost their markup."""

import re

_BROKEN_AFTER_A_FORMULA = re.compile(r"(?<=\S)\n(?= [^\s]|[).,;:](?:\s|$)|-(?:th|st|nd|rd)\b)")
_LIST = re.compile(
    r"\b([A-Za-z])(1|0),\s?(?:\1\d,\s?)*(?:…|\.\.\.),?\s?\1([a-zA-Z](?:[-\u2212+]\d)?|2[nN])(?!\w)"
)
_RELATION = "[<>≤≥≦≧≠=]"
_AN_ELEMENT = re.compile(
    rf"(?:(?<={_RELATION})|(?<={_RELATION} )|(?<={_RELATION}\w\w,))([A-Za-z])([ij])\b"
    rf"|\b([A-Za-z])([ij])(?= ?(?:,\w\w)* ?{_RELATION})"
)
_AFTER_A_FACTOR = re.compile(r"(\d ?[⋅·×*] ?10)([2-9]|1[0-8])(?![\d^])")
_BARE_POWER = re.compile(
    rf"(?:(?<={_RELATION})|(?<=[ (\u2212-]))(10)([2-9]|1[0-8])(?![\d^.,]\d|[\d^])"
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")

DOUBT = "\u2063"
"""An invisible mark after a number that has two readings."""


def with_whole_lines(text: str) -> str:
    """The text without the line break that a browser puts after each formula."""
    is_pasted = re.search(r"\n\)|\w\n \(", text)
    return _BROKEN_AFTER_A_FORMULA.sub("", text) if is_pasted else text


class Repairer:
    """Puts back the subscripts and exponents of one page's prose."""

    def __init__(self, page: str) -> None:
        self._has_lost_markup = not re.search(r"\^|[²³⁴-⁹]", page)
        self._is_certain = bool(_AFTER_A_FACTOR.search(page) or _LIST.search(page))
        elements = {found[0] for found in _AN_ELEMENT.finditer(page)} - {"pi", "if", "in"}
        lists = {found[1] + index for found in _LIST.finditer(page) for index in "ij"}
        self._elements = sorted(elements | lists) if "_" not in page else []

    def repaired(self, line: str) -> str:
        line = re.sub(
            "[⁰¹²³⁴-⁹⁻]+", lambda found: f"^{{{found[0].translate(_SUPERSCRIPTS)}}}", line
        )
        line = _LIST.sub(r"\1_\2, …, \1_{\3}", line)
        for element in self._elements:
            line = re.sub(rf"\b{element}\b", f"{element[0]}_{element[1]}", line)
        if not self._has_lost_markup:
            return line
        line = _AFTER_A_FACTOR.sub(r"\1^{\2}", line)
        line, count = _BARE_POWER.subn(r"\1^{\2}", line)
        return line if self._is_certain or not count else _in_doubt(line)


def _in_doubt(line: str) -> str:
    return re.sub(r"10\^\{\d+\}[^\s]*(?= |$)", lambda found: found[0] + f" {DOUBT}", line)
