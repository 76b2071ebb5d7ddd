"""Modules of which the design holds many copies are written out, and synthesised, only once."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from amaranth import ClockSignal, Instance, Module, ResetSignal, Signal
from amaranth.back import verilog
from amaranth.lib.wiring import Component, In


class Library:
    """Passed to Amaranth as the platform, it collects the Verilog of the repeated modules."""

    def __init__(self, top_name: str) -> None:
        self._top_name = top_name
        self._texts: dict[str, str] = {}
        self._signatures: dict[str, Any] = {}

    def verilog(self, top: Component) -> str:
        text = self._convert(top, self._top_name)
        return "".join([text, *self._texts.values()])

    def instance(self, m: Module, name: str, make: Callable[[], Component], clocked: bool) -> Any:
        name = f"{self._top_name}_{name}"
        if name not in self._texts:
            component = make()
            self._signatures[name] = component.signature
            self._texts[name] = self._convert(component, name)
        members = self._signatures[name].members
        ports = {port: Signal(member.shape, name=port) for port, member in members.items()}
        wires = [("i" if members[port].flow == In else "o", port, ports[port]) for port in ports]
        if clocked:
            wires += [("i", "clk", ClockSignal()), ("i", "rst", ResetSignal())]
        m.submodules += Instance(name, *wires)
        return SimpleNamespace(**ports)

    def _convert(self, component: Component, name: str) -> str:
        return str(verilog.convert(component, name=name, platform=self, emit_src=False))


def add_copy(
    m: Module, library: Library | None, name: str, make: Callable[[], Component], *, clocked: bool
) -> Any:
    """Add a copy of the module that `make` builds, and return its ports.

    Amaranth's own simulator passes no library, and gets a plain submodule.
    """
    if library is not None:
        return library.instance(m, name, make, clocked)
    component = make()
    m.submodules += component
    return component
