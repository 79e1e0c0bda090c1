"""How a command ends when the jury disagrees."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from harness import cli
from harness.cli.console import note, show
from harness.reports.harden import disagreement_lines
from harness.workflows.jury import DisagreementError


@contextmanager
def reporting_a_disagreement(consequence: str, as_json: bool = False) -> Iterator[None]:
    """A context that shows a disagreement of the jury, and then ends the command with status 1."""
    try:
        yield
    except DisagreementError as error:
        lines = [*disagreement_lines(error.disagreement), consequence]
        if as_json:
            note(click.unstyle("\n".join(lines)))
        else:
            show(lines)
        raise click.exceptions.Exit(cli.WRONG) from None
