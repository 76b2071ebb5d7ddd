"""The checks on other people's implementations: shared libraries, and programs in any language."""

__all__: list[str] = []
