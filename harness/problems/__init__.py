"""The `Problem` record, and the loaders that make one."""
