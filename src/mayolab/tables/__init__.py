"""Regenerate the published tables, and today's. `mayolab.table` is the way in."""

__all__: list[str] = []
