"""Keeping a counterexample, and the command that repeats it."""

import hashlib
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from harness.cli.console import note
from harness.cli.run_options import RunOptions
from harness.errors import UnusableError
from harness.files import write_file
from harness.judging.test_cases import TestCase


@dataclass(frozen=True)
class Saving:
    folder: Path
    solution: Path
    run_options: RunOptions

    def save_case(self, name: str, case: TestCase) -> Path | None:
        return self.save(
            name, {".in": case.input, **({".ans": case.answer} if case.has_answer else {})}
        )

    def save(self, name: str, by_extension: dict[str, bytes]) -> Path | None:
        """Named by a hash, which grows until the name is free or already holds the same."""
        digest = hashlib.sha256(b"\0".join(by_extension.values())).hexdigest()
        for length in range(4, len(digest)):
            stem = f"{name[:50]}-{digest[:length]}"
            files = {self.folder / (stem + end): data for end, data in by_extension.items()}
            try:
                if all(path.read_bytes() == files[path] for path in files if path.exists()):
                    for path, data in files.items():
                        write_file(path, data)
                    return next(iter(files))
            except (UnusableError, OSError) as error:
                note(f"The counterexample was not saved: {error}")
                break
        return None

    def command(self, saved: Path, has_answer: bool) -> str:
        options = self.run_options
        if not has_answer:  # The reference could not give one.
            options = replace(
                options, parts=replace(options.parts, reference=None, no_reference=True)
            )
        paths = ["./" * str(path).startswith("-") + str(path) for path in (self.solution, saved)]
        return shlex.join(["candycorn", "diff", *paths, *options.as_arguments()])
