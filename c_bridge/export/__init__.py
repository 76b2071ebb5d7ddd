"""Export a set's C sources, laid out for NIST's API, liboqs or pqm4.

The files here that are not Python go into the exported folders.
"""

__all__: list[str] = []

LAYOUTS = ("nist", "liboqs", "pqm4")
