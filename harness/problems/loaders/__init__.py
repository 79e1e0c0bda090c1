"""Each loader turns one kind of source into a `Problem`."""
