"""Load a user's own attacks from a Python file, and turn its mistakes into one line each."""

import json
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from math import inf
from numbers import Real
from os import PathLike
from pathlib import Path
from types import ModuleType

from mayolab._errors import InputError, shorten
from mayolab._files import read_bytes
from mayolab.estimators.attack import Attack, NotApplicable, OnProblem
from mayolab.estimators.bibliography import references
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.work import Strategy, Work
from mayolab.params import ParameterSet

MAX_PLUGIN_BYTES = 2**24
MAX_STRATEGIES = 10**6
_COUNTS = (
    "repeats",
    "guesses",
    "multiplications",
    "sparse_multiplications",
    "hashes",
    "bit_operations",
    "memory_bits",
)
_MODULE_NAME = "mayolab_plugin"


def load_plugin(given: str | PathLike[str]) -> list[Attack]:
    """Run the file, as the user's own program, and return the attacks that its ATTACKS lists."""
    path = Path(given)
    source = read_bytes(path, MAX_PLUGIN_BYTES)
    module = ModuleType(_MODULE_NAME)
    module.__file__ = str(path)
    # Dataclasses look their module up. Afterwards it must be unknown, or Dask would not copy it.
    sys.modules[_MODULE_NAME] = module
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with _in_plugin(path):
            exec(compile(source, str(path), "exec"), vars(module))
    finally:
        sys.path.remove(str(path.resolve().parent))
        del sys.modules[_MODULE_NAME]
    attacks = getattr(module, "ATTACKS", None)
    if not isinstance(attacks, list | tuple) or not attacks:
        raise InputError(f"the plugin {path} must set ATTACKS to a list of one or more attacks")
    return [_checked(attack, path) for attack in attacks]


def _checked(attack: object, path: Path) -> Attack:
    with _in_plugin(path):
        if not isinstance(attack, Attack):
            raise InputError(f"ATTACKS holds {shorten(attack)}, which is no estimators.Attack")
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", str(attack.name)):
            raise InputError(
                f"the name {shorten(attack.name)} must be a letter, then up to 39 letters, digits, "
                "hyphens and underscores"
            )
        if isinstance(attack.assumptions, str) or isinstance(attack.references, str):
            raise InputError(f"the assumptions and references of {attack.name} must be tuples")
        if strangers := set(attack.references) - references().keys():
            raise InputError(f"{min(strangers)} is not in the bibliography; put it in `source`")
    improvements = attack.improvements and _guarded(attack.improvements, attack.name, path)
    strategies = _guarded(attack.strategies, attack.name, path)
    return replace(attack, strategies=strategies, improvements=improvements)


_Strategies = Callable[[ParameterSet, Optimiser], Iterable[Strategy]]


def _guarded(strategies: _Strategies, name: str, path: Path) -> _Strategies:
    if isinstance(strategies, OnProblem) and callable(strategies.strategies):
        return replace(strategies, strategies=_Guarded(strategies.strategies, name, path))
    return _Guarded(strategies, name, path)


@dataclass(frozen=True, eq=False)
class _Guarded:
    """An attack's strategies, each of which is checked as it comes."""

    strategies: _Strategies
    name: str
    path: Path

    def __call__(self, params: ParameterSet, optimiser: Optimiser) -> Iterator[Strategy]:
        with _in_plugin(self.path, (NotApplicable,)):
            found = self.strategies(params, optimiser)
            if not isinstance(found, Iterable):
                raise InputError(
                    f"{self.name} must yield its strategies, not give {shorten(found)}"
                )
            strategies = iter(found)
        for _ in range(MAX_STRATEGIES):
            with _in_plugin(self.path, (NotApplicable,)):
                try:
                    strategy = next(strategies)
                except StopIteration:
                    return
                self._check(strategy, optimiser)
            yield strategy
        raise InputError(f"{self.path}: {self.name} has more than {MAX_STRATEGIES:,} strategies")

    def _check(self, strategy: object, optimiser: Optimiser) -> None:
        if not isinstance(strategy, Strategy):
            raise InputError(f"{self.name} yields {shorten(strategy)}, which is no Strategy")
        self._check_work(strategy.work)
        if optimiser.prices.of(strategy.work) == -inf:
            raise InputError(f"{self.name} yields a strategy that does no work")
        try:
            json.dumps(dict(strategy.settings), allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(
                f"the settings of {self.name} must map names to Python's numbers, text or lists"
            ) from None

    def _check_work(self, work: object) -> None:
        if not isinstance(work, Work):
            raise InputError(f"{self.name} has {shorten(work)} where a Work belongs")
        for name in _COUNTS:
            count = getattr(work, name)
            if not isinstance(count, Real) or not 0 <= count < inf:  # type: ignore[operator]
                raise InputError(f"{self.name} gives {name} = {shorten(count)}, which is no count")
        for part in work.parts:
            self._check_work(part)


@contextmanager
def _in_plugin(path: Path, allowed: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    """Name the line of any mistake. What the plugin prints must not get into the results."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except allowed:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == str(path):
            lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
        place = f", line {lines[-1]}" if lines else ""
        raise InputError(f"the plugin {path}{place}: {cause}") from error
