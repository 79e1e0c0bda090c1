"""The blocks of a statement in HTML, as a judge serves it or as a browser saves it."""

import re
import warnings

from bs4 import BeautifulSoup, UnusualUsageWarning
from bs4.element import NavigableString, PageElement, Tag

from harness.statements.blocks import Block, Kind, paragraph
from harness.statements.header import LIMITS

_STATEMENT = (
    *("#task-statement .lang-en", "#task-statement", "#problem-statement", ".problem-statement"),
    *(".content .md", ".problembody", "#problem-body", "#probtext-text"),
)
"""CSS selectors of the statement at AtCoder, CodeChef, Codeforces, CSES, Kattis, SPOJ and USACO."""
_ONE_PROBLEM = ".problem-statement:has(> .header), .col-sm-12:has(> #task-statement)"
_HEADER = {
    "time-limit": "Time limit: {}",
    "memory-limit": "Memory limit: {}",
    "input-file": "Input file: {}.",
    "output-file": "Output file: {}.",
}
"""The classes of Codeforces's header, whose labels are in the reader's language."""
_NOT_SHOWN = (
    "script, style, head, nav, button, textarea, s, del, .lang-ja, .btn-copy, .div-btn-copy, "
    ".input-output-copier, .MathJax_Preview, .MathJax, "
    ".MathJax_Display, .MathJax_CHTML, "
    ".MathJax_SVG, .tex-font-style-striked"
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "section-title", "title"}
_PARAGRAPHS = {"p", "div", "li", "ul", "ol", "section", "tr", "table", "center", "dd", "dt", "hr"}
_FORMULAS = {"var", "tex-span", "math"}
_LABELLED_SAMPLE = re.compile(
    r"(?is)\s*(?:sample )?input:?\s*\n(.*?)\n(?:sample )?output:?\s*\n(.*)"
)
_QUOTED = {"code", "tt", "kbd", "samp", "tex-font-style-tt"}


def problems_in(html: str) -> list[tuple[str, str]]:
    """The title and the HTML of each problem, if a page holds a whole contest."""
    if html.count("problem-statement") + html.count("task-statement") < 2:
        return []
    parts = _parsed(html).select(_ONE_PROBLEM)
    titles = (each.select_one(".title, .h2") for each in parts)
    named = [(t.get_text() if t else "", str(part)) for t, part in zip(titles, parts, strict=True)]
    return named if named[1:] else []


def _parsed(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(html, "html.parser")


def page_blocks(html: str) -> list[Block]:
    page = _parsed(html)
    _label_the_header(page)
    _unfold_sample_tables(page)
    _restore_formulas(page)
    for element in page.select(_NOT_SHOWN):
        element.extract()
    walker = _Walker()
    if statement := next(filter(None, map(page.select_one, _STATEMENT)), None):
        # The limits may stand above the statement.
        text = " ".join(page.get_text(" ").split())
        walker.blocks += (paragraph(each[0]) for limit in LIMITS for each in limit.finditer(text))
    walker.walk(statement or page)
    walker.end_paragraph()
    return walker.blocks


def _label_the_header(page: BeautifulSoup) -> None:
    for name, label in _HEADER.items():
        for element in page.select(f".header > .{name}"):
            value = "".join(each for each in element.children if isinstance(each, NavigableString))
            element.string = label.format(value.strip())


def _unfold_sample_tables(page: BeautifulSoup) -> None:
    """Put each heading of a table of samples, as Kattis and CodeChef have, before its own cell."""
    for table in page.select('[class*="_input_output__table"]:has(pre)'):
        cells = table.select("pre")
        table.clear()
        for label, cell in zip(("Sample input", "Sample output"), cells, strict=False):
            table.extend([page.new_tag("h3", string=label), cell])
    for table in page.select("table:has(th):has(pre)"):
        headings, cells = table.select("th"), table.select("td")
        for heading, cell in zip(headings, cells, strict=False):
            heading.name = "h3"
            cell.insert(0, heading)


def _restore_formulas(page: BeautifulSoup) -> None:
    """Put back the TeX that KaTeX or MathJax has drawn, and kept beside the drawing."""
    for drawn in page.select('.katex, script[type^="math/tex"]'):
        source = drawn.select_one("annotation") or drawn
        formula = page.new_tag("var")
        formula.string = str(source.string or source.get_text())
        drawn.replace_with(formula)


def _roles(tag: Tag) -> set[str]:
    return {tag.name, *tag.get_attribute_list("class")}


class _Walker:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []

    def walk(self, element: PageElement) -> None:
        if not isinstance(element, Tag):
            self._pieces.append(_inline(element))
            return
        roles = _roles(element)
        if roles & _HEADINGS:
            self.end_paragraph()
            self.blocks.append(Block(Kind.HEADING, " ".join(element.get_text().split())))
        elif roles & {"pre", "blockquote"}:
            self.end_paragraph()
            self.blocks += _labelled(_preformatted(element))
        elif roles & (_FORMULAS | _QUOTED | {"img", "br", "sub", "sup"}):
            self._pieces.append(_inline(element))
        else:
            is_paragraph = bool(roles & _PARAGRAPHS)
            if is_paragraph:
                self.end_paragraph()
            for child in element.children:
                self.walk(child)
            if is_paragraph:
                self.end_paragraph()

    def end_paragraph(self) -> None:
        if (text := "".join(self._pieces)).strip():
            self.blocks.append(paragraph(text))
        self._pieces.clear()


def _labelled(text: str) -> list[Block]:
    """Preformatted text, cut up where it has its own labels Input and Output, as SPOJ's does."""
    if not (found := _LABELLED_SAMPLE.fullmatch(text.replace("\r\n", "\n"))):
        return [Block(Kind.PREFORMATTED, text)]
    return [
        *(Block(Kind.HEADING, "Sample input"), Block(Kind.PREFORMATTED, found[1])),
        *(Block(Kind.HEADING, "Sample output"), Block(Kind.PREFORMATTED, found[2])),
    ]


def _inline(element: PageElement) -> str:
    if not isinstance(element, Tag):
        return str(element) if type(element) is NavigableString else ""
    roles, inside = _roles(element), "".join(map(_inline, element.children))
    bare = re.sub("[⟨⟩«»]", "", inside)
    if "tex-formula" in roles:  # An old Codeforces formula is a picture, which nothing here reads.
        return r"⟨\picture⟩"
    if "tex-span" in roles:  # Its braces are meant to be seen.
        return "⟨" + re.sub("[⟨⟩]", "", "".join(map(_as_tex, element.children))) + "⟩"
    if roles & _FORMULAS:
        return "⟨" + re.sub(r"[⟨⟩]|^\s*(\\\(|\$+)|(\\\)|\$+)\s*$", "", inside) + "⟩"
    if roles & _QUOTED:
        return f"«{bare}»"
    return {"br": "\n", "sub": f"_{{{bare}}}", "sup": f"^{{{bare}}}"}.get(element.name, inside)


def _as_tex(element: PageElement) -> str:
    text = _inline(element)
    return text if isinstance(element, Tag) else text.replace("{", r"\{").replace("}", r"\}")


def _preformatted(element: PageElement) -> str:
    if not isinstance(element, Tag) or _roles(element) & (_FORMULAS | {"br", "sub", "sup"}):
        return _inline(element)
    inside = "".join(map(_preformatted, element.children))
    is_a_line = element.name in _PARAGRAPHS and not inside.endswith("\n")
    return f"{inside}\n" if is_a_line else inside
