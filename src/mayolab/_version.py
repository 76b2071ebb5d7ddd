"""mayolab's version, which results record: a later one may know cheaper attacks."""

from functools import cache
from importlib import metadata


@cache
def version() -> str:
    return metadata.version("mayolab")
