"""Call other people's shared libraries, in a child process so that a crash can be reported."""

__all__: list[str] = []
