"""The blocks of a statement in Markdown, LaTeX or plain text."""

import html
import re
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from harness.statements.blocks import Block, Kind, paragraph
from harness.statements.pages import page_blocks
from harness.statements.pasted import Repairer, with_whole_lines
from harness.statements.sections import SAMPLE_SECTIONS, Section, section_named

_FORMULA = re.compile(r"(\${1,3})(?!\$)((?:\\.|[^$\\])+)\1", re.DOTALL)
_SAMPLE_FENCE = re.compile(r'<pre><code class="language-(input|output)')
_ENTITY = re.compile(r"&(?:amp;)*(amp|lt|gt|quot|#\d+);")
_TEX_KEPT = re.compile(
    r"\\begin\{verbatim\}\n?(?P<verbatim>.*?)\\end\{verbatim\}"
    r"|\\exmp\{%?\n?(?P<input>[^{}]*)\}\{%?\n?(?P<output>[^{}]*)\}"
    r"|\\begin\{problem\}(?:\{[^{}]*\}){3}\{(?P<time>[^{}]*)\}\{(?P<memory>[^{}]*)\}"
    r"|\\verb(?P<mark>[^\w\s])(?P<verb>.*?)(?P=mark)"
    r"|\\(?:texttt|t)\{(?P<quoted>(?:\\.|[^{}\\])*)\}"
    r"|\\(?:sub)*section\*?\{(?P<heading>[^{}]*)\}"
    r"|\\(?P<part>Input|Output|Example|Note|Interaction|Scoring)(?:File|s)?\b"
    r"|(?P<formula>\$+(?:\\.|[^$\\])+\$+|\\\(.*?\\\)|\\\[.*?\\\])"
    r"|(?P<paragraph>\n\s*\n|\\item\b)"
    r"|\\(?P<escaped>[%$#&_{}])"
    r"|%[^\n]*|\\(?:begin|end|includegraphics|illustration)(?:\[[^]]*\]|\{[^{}]*\})*"
    r"|\\[a-zA-Z]+\*?|\\.|[{}]|(?P<text>[^\\%${}\n]+|.)",
    re.DOTALL,
)
_TEX_PUNCTUATION = {"``": '"', "''": '"', "`": "'", "---": "—", "--": "–", "~": " "}
_PROSE = re.compile(r"\b[a-z]{2,} [a-z]{2,}\b")
_STREAM_IN_A_HEADER = re.compile(
    r"(?m)^(input|output)\n?(standard \1|std(?:in|out)|[\w-]+\.\w{2,3})$"
)


def markdown_blocks(text: str) -> list[Block]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "formula", _formula)
    _unescape_code(tokens := parser.parse(text))
    page = parser.renderer.render(tokens, parser.options, {})
    return page_blocks(_SAMPLE_FENCE.sub(r'<h3>Sample \1</h3><pre><code class="', page))


def _unescape_code(tokens: list[Token]) -> None:
    """Read &lt; in code as <, where all the code is still escaped as its web page had it."""
    nested = (each for token in tokens for each in (token, *(token.children or ())))
    code = [each for each in nested if each.type in ("fence", "code_inline")]
    if not any(re.search("[<>&]", _ENTITY.sub("", each.content)) for each in code):
        for each in code:
            each.content = _ENTITY.sub(lambda found: html.unescape(f"&{found[1]};"), each.content)


def _formula(state: StateInline, silent: bool) -> bool:
    """A markdown-it rule that keeps a $formula$ whole, so that its _ and * are not read as
    emphasis.
    """
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        tex = html.escape(html.unescape(found[2]))
        state.push("html_inline", "", 0).content = f"<var>{tex}</var>"
    state.pos = found.end()
    return True


def latex_blocks(text: str) -> list[Block]:
    return page_blocks(_TEX_KEPT.sub(_tex_as_html, text))


def _tex_as_html(found: re.Match[str]) -> str:
    kind = found.lastgroup
    text = html.escape(found[kind], quote=False) if kind else ""
    match kind:
        case "verbatim":
            return f"<pre>{text}</pre>"
        case "output":
            sample = f"<h3>Sample input</h3><pre>{html.escape(found['input'])}</pre>"
            return f"{sample}<h3>Sample output</h3><pre>{text}</pre>"
        case "memory":
            return f"<p>Time limit {html.escape(found['time'])}, memory limit {text}.</p>"
        case "verb" | "quoted":
            return "<code>" + re.sub(r"\\(\W)", r"\1", text) + "</code>"
        case "heading" | "part":
            return f"<h2>{text}</h2>"
        case "formula":
            return "<var>" + re.sub(r"^\\\[|\\\]$", "", text) + "</var>"
        case "paragraph":
            return "<hr>"
        case "text":
            return re.sub("|".join(_TEX_PUNCTUATION), lambda m: _TEX_PUNCTUATION[m[0]], text)
    return text


def text_blocks(text: str) -> list[Block]:
    """Blocks from text that was copied off a page, where each paragraph is one line."""
    lines: list[Block] = []
    text = _STREAM_IN_A_HEADER.sub(r"\1 file: \2.", with_whole_lines(text))
    repairer, has_examples, current = Repairer(text), False, Section.LEGEND
    for line in (each for each in text.splitlines() if each.strip() != "Copy"):
        heading = line.strip().removesuffix("Copy")
        is_sample = current in (Section.SAMPLE_INPUT, Section.SAMPLE_OUTPUT)
        if section := section_named(heading):
            has_examples = has_examples or section is Section.EXAMPLES
            current = SAMPLE_SECTIONS.get(section, section) if has_examples else section
            lines.append(Block(Kind.HEADING, heading))
        elif is_sample and (line.strip() or lines[-1].kind is Kind.PREFORMATTED):
            is_over = not line.strip() and current is Section.SAMPLE_OUTPUT
            current = Section.NOTES if is_over else current  # Its explanation may follow.
            lines.append(Block(Kind.PREFORMATTED, f"{line}\n"))
        elif not line.strip():
            lines += [] if is_sample else [paragraph("")]
        elif current is Section.INPUT and not (_PROSE.search(line) or re.search("[<≤]", line)):
            lines.append(Block(Kind.PREFORMATTED, f"{line}\n"))
        else:
            lines.append(paragraph(repairer.repaired(line.strip().removeprefix("* "))))
    blocks: list[Block] = []
    for kind, group in groupby(lines, lambda each: each.kind):
        like = list(group)
        is_joined = kind is Kind.PREFORMATTED
        blocks += [Block(kind, "".join(each.text for each in like))] if is_joined else like
    return [block for block in blocks if block.text]
