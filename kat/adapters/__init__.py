"""Short programs that speak the protocol of `kat check --command`, for users to complete."""

from importlib.resources import files

from mayolab._errors import unknown

_FILES = {
    "c": "adapter.c",
    "go": "adapter.go",
    "java": "Adapter.java",
    "python": "python_adapter.py",
    "rust": "adapter.rs",
}
LANGUAGES = tuple(_FILES)


def adapter(language: str) -> str:
    """Return the source of the adapter for "c", "go", "java", "python" or "rust".

    >>> "func main()" in adapter("Go")
    True
    """
    if (name := str(language).lower()) not in _FILES:
        raise unknown("language", str(language), LANGUAGES)
    return (files(__name__) / _FILES[name]).read_text(encoding="utf-8")
