"""Calls one function of a user's jury.py as a reference, a validator or an ICPC checker.

This file's code is added to the end of theirs, and runs in their interpreter. So it has only one
name of its own, and imports only what lets a fork server run it many times in one fork.
"""


def _candycorn_run(role, function, parameters, read):  # type: ignore[no-untyped-def]
    import sys

    class Tokens:
        """A reader of a text. A token that is missing or malformed fails an assertion."""

        def __init__(self, text: str, name: str) -> None:
            self.at, self._text, self._name, self._all = 0, text, name, text.split()
            self._lines: list[str] = []
            self._row = self._before_the_row = 0

        def ahead(self, count: int) -> "list[str]":
            return self._all[self.at : self.at + count]

        def take(self, count: int) -> "list[str]":
            taken, self.at = self.ahead(count), self.at + max(count, 0)
            assert len(taken) == max(count, 0), f"The {self._name} ends too soon."
            return taken

        def word(self) -> str:
            return self.take(1)[0]

        def line(self) -> str:
            """The rest of the present line, or the next line if all of that has been read."""
            lines = self._lines = self._lines or self._text.splitlines()
            while True:
                assert self._row < len(lines), f"The {self._name} ends too soon."
                text, read = lines[self._row], self.at - self._before_the_row
                self._row += 1
                self._before_the_row += len(text.split())
                if not read or self._before_the_row > self.at:
                    self.at = self._before_the_row
                    return text.split(None, read)[read] if read else text

        def ints(self, count: int) -> "list[int]":
            words = self.take(count)
            for each in words:
                digits = each[1:] if each[0] == "-" else each
                is_integer = digits.isascii() and digits.isdigit() and len(digits) <= 4000
                assert is_integer, f"The {self._name} has {each[:40]!r} in the place of an integer."
            return list(map(int, words))

        def int(self) -> int:
            return self.ints(1)[0]

    def call(values: "dict[str, object]") -> object:
        return function(**{name: values[name] for name in parameters})

    def shown(value: object) -> str:
        if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
            sys.exit(f'solve returned {value}. Return the word to print, such as "Yes".')
        if isinstance(value, float):
            return f"{value:.12f}"
        is_one = isinstance(value, str) or not hasattr(value, "__iter__")
        return str(value) if is_one else " ".join(map(shown, value))  # type: ignore[call-overload]

    def solve() -> None:
        for values in read(Tokens(sys.stdin.read(), "input")):
            if (result := call(values)) is None:  # It has printed the answer itself.
                continue
            is_one = isinstance(result, str) or not hasattr(result, "__iter__")
            items = [result] if is_one else list(result)  # type: ignore[call-overload]
            are_lines = any(hasattr(each, "__iter__") for each in items)
            print(("\n" if are_lines else " ").join(map(shown, items)))

    def objection(values: "dict[str, object]") -> "str | None":
        """The reason why the function rejects these values, or None."""
        try:
            result = call(values)
        except AssertionError as failed:
            frame = failed.__traceback__
            while frame and frame.tb_next:
                frame = frame.tb_next
            return str(failed) or f"The assert on line {frame and frame.tb_lineno} of {role} fails."
        return None if result is None or result else f"{role} returns {result}."

    def valid() -> None:
        for values in read(Tokens(sys.stdin.read(), "input")):
            if reason := objection(values):
                print(reason, file=sys.stderr)
                sys.exit(43)
        sys.exit(42)

    def reject(reason: str) -> None:
        with open(f"{sys.argv[3]}/judgemessage.txt", "w", encoding="utf-8") as file:
            file.write(reason)
        sys.exit(43)

    def check() -> None:
        texts = [sys.stdin.buffer.read().decode(errors="replace")]
        for path in sys.argv[1:3]:
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                texts.append(file.read())
        cases = list(read(Tokens(texts[1], "input")))
        output, answer = Tokens(texts[0], "output"), Tokens(texts[2], "answer")
        # A function may read only a part of the answer. It finds the end by checking the answer.
        is_probed = "answer" in parameters and len(cases) > 1 and texts[0] != texts[2]
        as_output, again = Tokens(texts[2], "answer"), read(Tokens(texts[1], "input"))
        for number, values in enumerate(cases, 1):
            where = f"Test case {number}: " if len(cases) > 1 else ""
            start = dict(vars(answer))
            if reason := objection({**values, "output": output, "answer": answer}):
                reject(where + reason)
            if is_probed:
                vars(answer).update(start)
                if reason := objection({**next(again), "output": as_output, "answer": answer}):
                    sys.exit(f"check rejects the answer itself. {where}{reason}")
                vars(answer).update(vars(as_output))
            elif texts[0] == texts[2]:
                vars(answer).update(vars(output))
        if extra := output.ahead(1):
            reject(f"The output is too long: {extra[0][:40]!r} is extra.")
        sys.exit(42)

    getattr(sys, "set_int_max_str_digits", int)(0)
    {"solve": solve, "valid": valid, "check": check}[role]()
