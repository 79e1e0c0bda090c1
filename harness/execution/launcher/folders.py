"""Removing the folders that programs have written to."""

import os


def remove_folder(folder: str) -> None:
    """Remove a tree without following links, and without the weight of `shutil`."""
    try:
        os.rmdir(folder)  # Most are empty.
    except OSError:
        os.chmod(folder, 0o700)
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    remove_folder(entry.path)
                else:
                    os.unlink(entry.path)
        os.rmdir(folder)
