"""What a confined program may read, write and call."""
