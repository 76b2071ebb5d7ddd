"""Compare the models' results with the published figures, which the models do not read."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from mayolab.hardware.costs import fpga_costs


@dataclass(frozen=True)
class Comparison:
    """One published figure. `quantity` is an operation, counted in cycles, or `block_rams`."""

    set: str
    design: str
    quantity: str
    modelled: float
    published: float
    source: str

    @property
    def error(self) -> float:
        """The model's relative error: 0.1 is 10% too high."""
        return self.modelled / self.published - 1


def compare_with_papers() -> list[Comparison]:
    """Run the models on every set for which the two papers give cycles or block RAM.

    >>> max(abs(row.error) for row in compare_with_papers() if row.quantity == "sign") < 0.15
    True
    """
    text = (files("mayolab.hardware") / "data" / "published.toml").read_text(encoding="utf-8")
    rows = []
    for table in tomllib.loads(text)["table"]:
        design = table["design"]
        for name, figures in table["sets"].items():
            costs = [cost for cost in fpga_costs(name) if cost.design == design]
            modelled: dict[str, float] = {cost.operation: cost.cycles for cost in costs}
            modelled["block_rams"] = costs[0].block_rams
            rows += [
                Comparison(name, design, quantity, modelled[quantity], figure, table["source"])
                for quantity, figure in figures.items()
            ]
    return rows
