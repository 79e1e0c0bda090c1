"""A problem made of the user's own programs: a generator, a reference and perhaps more."""
