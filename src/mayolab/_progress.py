"""How long work shows its progress. Library code is quiet unless it is handed one of these."""

from collections.abc import Callable, Iterable
from inspect import signature
from typing import Any, TypeVar

_Item = TypeVar("_Item")
# Wraps a loop, as tqdm does. It takes the items and, if it wishes, a caption and their number.
Progress = Callable[..., Iterable[Any]]


def tracked(
    progress: Progress | None, items: Iterable[_Item], caption: str, total: int | None = None
) -> Iterable[_Item]:
    """The items behind `progress`, which is given as many of the arguments as it takes."""
    if progress is None:
        return items
    for arguments in ((items, caption, total), (items, caption)):
        try:
            signature(progress).bind(*arguments)
        except (TypeError, ValueError):
            continue
        return progress(*arguments)
    return progress(items)


def quietly(items: Iterable[_Item], _caption: str) -> Iterable[_Item]:
    return items


def on_terminal(items: Iterable[_Item], what: str, total: int | None = None) -> Iterable[_Item]:
    """A bar on standard error, if that is a terminal and the work has taken a second."""
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, delay=1, leave=False, disable=None)
