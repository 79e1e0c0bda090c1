"""From files to a built program: languages, entry points, toolchains and the build cache."""
