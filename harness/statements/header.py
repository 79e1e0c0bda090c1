"""What the head of a statement says: the limits, and the files that a solution uses."""

# ruff: noqa: RUF001

import re
from typing import NamedTuple

_AMOUNT = r"[^\d]{0,20}(\d{1,7}(?:\.\d{1,6})?) ?"
_TIME = re.compile(
    r"(?i)(?:time limit|実行時間制限|时间限制|ограничение по времени)"
    rf"{_AMOUNT}(ms|milli|мс|毫秒|s|с|秒)\w*"
)
_MEMORY = re.compile(
    rf"(?i)(?:memory limit|メモリ制限|[内空][存间]限制|ограничение по памяти){_AMOUNT}([kmgкмг])\w*"
)
LIMITS = (_TIME, _MEMORY)

_MEBIBYTES = {"k": 1 / 1024, "к": 1 / 1024, "m": 1, "м": 1, "g": 1024, "г": 1024}
_FILE = r"(?i)\b{} (?:file: |format \(file )([\w-]+\.\w{{1,3}})\b"


class Header(NamedTuple):
    seconds: float | None = None
    mebibytes: int | None = None
    input_file: str | None = None
    output_file: str | None = None


def header_in(text: str) -> Header:
    text = re.sub("[⟨⟩«»]", "", text)
    time, memory = _TIME.search(text), _MEMORY.search(text)
    seconds = float(time[1]) / (1 if len(time[2]) == 1 else 1000) if time else None
    mebibytes = round(float(memory[1]) * _MEBIBYTES[memory[2].lower()]) if memory else None
    given, written = (re.search(_FILE.format(each), text) for each in ("input", "output"))
    return Header(seconds or None, mebibytes or None, given and given[1], written and written[1])
