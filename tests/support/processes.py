"""Looking for what a run may have left behind. Nothing here ends a process."""

import os
from pathlib import Path


def processes_using(folder):
    """Each process whose command, working folder or TMPDIR names the folder, with its command."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            command = (process / "cmdline").read_bytes()
            environment = (process / "environ").read_bytes().split(b"\0")
            places = [command, os.fsencode(os.readlink(process / "cwd"))]
        except OSError:
            continue
        places += [each for each in environment if each.startswith(b"TMPDIR=")]
        if any(os.fsencode(folder) in place for place in places):
            found[int(process.name)] = command.replace(b"\0", b" ").decode(errors="replace")
    return found
