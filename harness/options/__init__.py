"""A problem's options: one name, type and range for the command line, candycorn.toml and Python."""
