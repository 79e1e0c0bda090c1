"""Files, folders and course archives: whose program is which, and their saved results."""
