"""The doctor command."""

import click

from harness import cli
from harness.cli.console import show
from harness.execution.compile.languages import user_languages_file
from harness.files import cache_folder
from harness.reports.tables import checkup_lines
from harness.reports.text import one_line
from harness.workflows.doctor import check_languages, check_protections


@click.command(epilog=cli.example("doctor"))
def doctor() -> None:
    """Try each protection and each language on this machine, and say how to get the rest."""
    show(checkup_lines("Protections", check_protections()))
    show(checkup_lines("Languages", check_languages()))
    show([one_line(f"Your own languages go in {user_languages_file()}")])
    show([one_line(f"Builds are cached in {cache_folder()}")])
