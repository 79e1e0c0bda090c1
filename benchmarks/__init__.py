"""`make bench`: candycorn beside its peers, in one run."""
