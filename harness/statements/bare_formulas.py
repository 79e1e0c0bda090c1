"""Finding the formulas in text that does not mark them, such as "n (1 ≤ n ≤ 2 ⋅ 10^5)"."""

import re

_SUBSCRIPT = r"(?:_\{(?:[^{}]|\{[^{}]*\})*\}|_[^\W_]+)"
_EXPONENT = r"(?:\^\{[^{}]*\}|\^-?\w+)"
_NUMBER = r"\d+(?:[.,]\d+|[ \u2009\u202f]\d{3}(?!\d))*"
_RELATION = r"<=|>=|!=|[<>=≤≥≦≧≠∈]|\\(?:leq?|geq?|neq?)"
_PIECE = re.compile(
    rf"(?P<term>(?:{_NUMBER}[A-Za-z]?|[^\W\d_]+\d*'?(?={_SUBSCRIPT})|[^\W\d_]\d*'?)(?![^\W_]|'s)"
    rf"{_SUBSCRIPT}?{_EXPONENT}?)"
    r"|(?P<word>[^\W\d_]+(?:['\u2019-][^\W\d_]+)*)"
    rf"|(?P<relation>{_RELATION})"
    r"|(?P<operator>\.\.\.|[⋅·] ?[⋅·] ?[⋅·]|[-+*/%^×·⋅∙\u2212…⋯∑]|\\times)"
    r"|(?P<comma>,)|(?P<open>[(\[{⌊⌈])|(?P<close>[)\]}⌋⌉])|(?P<bar>\|)|(?P<space>\s+)|(?P<other>.)"
)
_FUNCTIONS = ("min", "max", "gcd", "mod")
_SHORT_WORDS = {"of", "in", "is", "if", "or", "to", "on", "an", "at", "as", "be", "by", "it", "so"}
_SHORT_WORDS |= {"no", "we", "he", "do", "up", "th", "and", "the", "for", "are", "all", "not"}
_AFTER_A_NAME = re.compile(
    r" (?!(?:and|is|are|or|of|to|in|with|on|from|consist\w*|contain\w*)\b)[^(—]| ?$"
)


def with_marked_formulas(text: str, has_bare_names: bool) -> str:
    """The text with its formulas in ⟨angle brackets⟩. A lone letter is one if `has_bare_names`."""
    pieces, marked, place = list(_PIECE.finditer(text)), "", 0
    while place < len(pieces):
        end = _end_of_a_formula(pieces, place)
        found = text[pieces[place].start() : pieces[max(end - 1, place)].end()]
        is_one = end > place and _is_a_formula(found, text[pieces[end - 1].end() :], has_bare_names)
        marked += f"⟨{found}⟩" if is_one else found
        place = max(end, place + 1)
    return marked


def _end_of_a_formula(pieces: list[re.Match[str]], start: int) -> int:
    """The end of the longest run of terms and signs from `start`, whose brackets all close."""
    end, depth, bars, wants_a_term = start, 0, 0, True
    is_glued = start and pieces[start - 1].lastgroup in ("word", "term")
    for place in range(start, start if is_glued else len(pieces)):
        kind, text = pieces[place].lastgroup, pieces[place][0]
        is_close = place > start and pieces[place - 1].lastgroup != "space"
        if kind == "word" and text == "mod" and not wants_a_term:
            kind = "operator"
        elif kind == "word" and _is_a_name(pieces, place, start):
            kind = "term"
        if kind == "space" and place > start:
            continue
        if kind == "bar":
            kind, bars = "close" if bars and not wants_a_term else "open", 1 - bars
        if kind == "term" and (wants_a_term or is_close):
            wants_a_term = False
        elif kind == "open" and (is_close or wants_a_term) and (place > start or text != "("):
            depth, wants_a_term = depth + 1, True
        elif kind == "close" and depth and not wants_a_term:
            depth -= 1
        elif kind == "operator" and (place > start or text in "-\u2212∑"):
            is_dots = text in ("…", "⋯") or text.count(text[0]) == 3
            wants_a_term = not (is_dots and wants_a_term)
            if is_dots:
                continue
        elif kind in ("relation", "comma") and not wants_a_term:
            wants_a_term = True
        else:
            break
        if not (depth or wants_a_term) and not _starts_a_clause(pieces, place, start):
            end = place + 1
    return end


def _is_a_name(pieces: list[re.Match[str]], place: int, start: int) -> bool:
    """True for a word that is a part of a formula: min before a bracket, or cnt beside a sign."""
    word = pieces[place][0]
    after = [each for each in pieces[place + 1 : place + 3] if each.lastgroup != "space"]
    before = [each for each in pieces[max(start, place - 2) : place] if each.lastgroup != "space"]
    if word in _FUNCTIONS:
        return bool(after) and after[0][0] == "("
    is_compared = any(each.lastgroup == "relation" for each in (*before[-1:], *after[:1]))
    return is_compared and len(word) <= 6 and word not in _SHORT_WORDS


def _starts_a_clause(pieces: list[re.Match[str]], place: int, start: int) -> bool:
    """True for a letter that starts the next clause, as in "n, a number" or "n < 9, n is odd"."""
    rest = pieces[place].string[pieces[place].end() :]
    has_a_comma = place > start + 1 and pieces[place - 2][0] == ","
    is_compared = any(each.lastgroup == "relation" for each in pieces[start:place])
    is_an_article = pieces[place][0] == "a" and re.match(" [a-z]{3}(?<!and)", rest)
    return has_a_comma and bool(is_an_article or (is_compared and rest.startswith(" is ")))


def _is_a_formula(found: str, after: str, has_bare_names: bool) -> bool:
    if re.search(rf"{_RELATION}|[_∑]|^[-\u2212]?\d", found):
        return True
    is_a_word = found in ("a", "A", "I") and _AFTER_A_NAME.match(after) and after.strip()
    is_an_abbreviation = re.match(r"\.[a-z]\b", after) or (after.startswith(".") and found in "eg")
    return has_bare_names and not (is_a_word or (is_an_abbreviation and after[1:2] != ""))
