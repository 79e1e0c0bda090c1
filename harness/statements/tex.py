r"""Formulas in one spelling: `1 \leq A_{i,j} \le 2 \times 10^5` is `1 <= A[i,j] <= 2*10^5`."""

import re
from collections import deque

RELATION = r"<=|>=|!=|[<>=≡∈∉]"

_SYMBOLS = {
    " <= ": r"\le \leq \leqq \leqslant ≤ ≦ ⩽ <=",
    " >= ": r"\ge \geq \geqq \geqslant ≥ ≧ ⩾ >=",
    " < ": "\\lt < \uff1c",
    " > ": "\\gt > \uff1e",
    " != ": r"\ne \neq ≠ !=",
    " = ": "= ==",
    " ≡ ": r"\equiv ≡",
    " ∈ ": r"\in ∈",
    " ∉ ": r"\notin ∉",
    " ⇒ ": r"\Rightarrow \implies \Longrightarrow \rightarrow \to ⇒ →",
    " mod ": r"\mod \bmod \pmod",
    "*": "\\times \\cdot \\ast × · \u22c5 \u2219",
    "-": "\u2212 – \u2010",
    "…": r"\dots \ldots \cdots \dotsc \dotsb \dotsm ⋯ ‥",
    "⋮": r"\vdots \ddots ⋱ ︙",
    "|": r"\lvert \rvert \vert \mid \|",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    " floor(": r"\lfloor ⌊",
    " ceil(": r"\lceil ⌈",
    ")": r"\rfloor \rceil ⌋ ⌉",
    "Σ": r"\sum \Sigma ∑",
    " min": r"\min",
    " max": r"\max",
    " gcd": r"\gcd",
    "%": "\uff05",
    "'": "\\prime \u2032",
    "l": r"\ell",
    ",": "\uff0c 、",
    " ": r"\, \; \: \quad \qquad \enspace \space \forall \\ ~",
    "": r"\! \left \right \big \Big \bigl \bigr \Bigl \Bigr \displaystyle \textstyle \limits "
    r"\rm \it \bf \mathrm \text \textrm \mathit \textit \mathbf \textbf \operatorname \bm "
    r"\boldsymbol \mathsf \underline \small \mathop \mbox",
}
_SPELLING = {each: plain for plain, spellings in _SYMBOLS.items() for each in spellings.split()}
_SPELLING |= {"\\ ": " ", r"\%": "%", r"\#": "#", r"\_": "_", r"\&": "&", r"\$": "$"}
_DROPPED_WITH_ARGUMENT = (r"\hspace", r"\color", r"\textcolor", r"\phantom", r"\vspace")
_TOKEN = re.compile(r"«[^»]*»|\\[lcv]?dots(?![bcm]\b)|\\[a-zA-Z]+|\\.|[<>!=]=|\d+|.", re.DOTALL)
_THOUSANDS = re.compile(
    r"(?<=\d)(?:\\[, ;!]\s*|\{,\}|\s|~)(?=\d{3}(?!\d))|(?<=\d),\s?(?=0\d\d(?!\d))"
    r"|(?<=\d),(?=\d{3}(?:,\d{3})*\s*$)"
)
_GREEK = re.compile(r"\\(alpha|beta|gamma|delta|theta|lambda|sigma|mu|phi)")


def plain(tex: str) -> str:
    """A TeX formula in plain spelling. An unknown command stays, and so is never understood."""
    tex = re.sub(r"(\. ?){2,}\.|\.\.|・・+|((\\cdot|[·⋅]) ?){3}", "…", _THOUSANDS.sub("", tex))
    tex = re.sub(r"\\not\s*=", "≠", re.sub(r"\\not\s*\\in\b", "∉", tex))
    tokens, text = deque(_TOKEN.findall(re.sub(r"\s*([_^])\s*", r"\1", tex))), ""
    while tokens:
        text += _group(tokens)
    text = re.sub(r"\]\[", ",", " ".join(text.split()))
    text = re.sub(r"\[[^\]]*\]", lambda subscripts: subscripts[0].replace(" ", ""), text)
    text = re.sub(r"(?<![<>=,]) (?=[-+*/^])|(?<=[-+*/^]) ", "", text)
    return re.sub(r"…( ?…)+|(?<=, )\*(?=,)", "…", text)


def _group(tokens: deque[str]) -> str:
    """Translate tokens up to the brace that closes the current group, and return the text."""
    text = ""
    while tokens and (token := tokens.popleft()) != "}":
        text += _translated(token, tokens)
    return text


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _translated(tokens.popleft(), tokens).strip() if tokens else ""


def _translated(token: str, tokens: deque[str]) -> str:
    if token == "{":
        return _group(tokens)
    if token == "_":
        while tokens and _SPELLING.get(tokens[0]) == "":
            tokens.popleft()
        return f"[{_argument(tokens).replace(' ', '')}]"
    if token == "^" and tokens and tokens[0] not in "(-":
        exponent = _argument(tokens)
        return "'" if exponent == "'" else f"^{_bracketed(exponent)}"
    if token in (r"\frac", r"\dfrac", r"\tfrac"):
        above, below = _argument(tokens), _argument(tokens)
        has_terms = re.search("[-+]", re.sub(r"\([^()]*\)", "", above))
        return f"{f'({above})' if has_terms else above}/{_bracketed(below)}"
    if token in (r"\texttt", r"\mathtt", r"\tt"):
        return f"«{_argument(tokens)}»"
    if token in _DROPPED_WITH_ARGUMENT:
        _argument(tokens)
        return " "
    return _SPELLING.get(token, _GREEK.sub(r"\1", token))


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"\d+|[A-Za-z]", text) else f"({text})"


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Like `re.split` with a group, but only at separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"(?P<separator>{separator})|[(\[{{]|[)\]}}]", text):
        if found["separator"] is None:
            depth += 1 if found[0] in "([{" else -1
        elif depth == 0:
            parts += [text[start : found.start()].strip(), found[0]]
            start = found.end()
    return [*parts, text[start:].strip()]


def listed(text: str) -> list[str]:
    """The parts of a formula between its outermost commas."""
    return split_outside_brackets(text, ",")[::2]


def without_remark(formula: str) -> tuple[str, str]:
    """Split a formula into its main part and a bracketed relation at its end, or ""."""
    depth = 0
    for place in reversed(range(len(formula) if formula.endswith(")") else 0)):
        depth += {")": 1, "(": -1}.get(formula[place], 0)
        if depth == 0:
            inside = formula[place + 1 : -1].strip()
            if split_outside_brackets(inside, RELATION)[1:]:
                return formula[:place].strip(" ,"), inside
            break
    return formula, ""
