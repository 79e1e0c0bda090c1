"""A process that has imported candycorn, and forks a copy of itself to run each command.

Importing is half of a short command's time. Each line of standard input is a request in JSON, and
each line of standard output is that command's exit status.
"""

import gc
import json
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the command does, before NumPy is imported.

from contextlib import suppress
from importlib import import_module

from harness import cli
from harness.errors import JudgeError
from harness.execution.compile.languages import language_named
from harness.execution.compile.source_tokens import tokens
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.sandbox.confinement import confinement
from harness.reports import pages
from harness.spec.parsing import parse_spec

IMPORTED_ON_DEMAND = """
cattrs concurrent.futures.process filelock jinja2 networkx pygments.lexers.c_cpp
pygments.lexers.python pyseccomp yaml
harness.problems.loaders.folder harness.problems.loaders.icpc.loader
harness.problems.loaders.polygon harness.problems.maze.generator harness.problems.maze.reference
harness.problems.maze.loader harness.problems.loaders.spec harness.reports.folder
harness.problems.loaders.icpc.export _strptime
harness.spec.generator harness.spec.shrinking harness.statements.draft
"""


def become_command(request):
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    for descriptor, path in enumerate(request["streams"]):
        os.dup2(os.open(path, os.O_RDWR), descriptor)
    sys.argv = ["candycorn", *request["arguments"]]
    cli.main()


def prepare():
    """Do the work that every command would otherwise repeat, and whose results are cached."""
    for name in cli.COMMANDS:
        cli.command_named(name)
    for name in IMPORTED_ON_DEMAND.split():
        import_module(name)
    parse_spec("input.spec", "n\nwhere\n  1 <= n <= 9")
    for name in "c", "cpp", "python", "java":
        list(tokens(language := language_named(name), "x"))
        with suppress(JudgeError):  # It may not be installed.
            tools = toolchain_of(language)
            list(tools.standards())
            for reads in tools.run_reads(), tools.build_reads():
                confinement(reads, may_fork=True)
                confinement(reads, may_fork=False)
    templates = pages._templates()
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
    gc.freeze()


def serve():
    prepare()
    with open(os.dup(0)) as requests:
        for line in requests:
            child = os.fork()
            if child == 0:
                return json.loads(line)
            _, status = os.waitpid(child, 0)
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(status))
    return None


if __name__ == "__main__" and (request := serve()):
    become_command(request)
