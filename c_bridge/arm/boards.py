"""Common Cortex-M4 boards."""

from typing import NamedTuple


class Board(NamedTuple):
    """`ram_kib` counts contiguous RAM only, since the workspace is one block."""

    name: str
    ram_kib: int
    flash_kib: int

    def holds(self, ram_bytes: int, flash_bytes: int) -> bool:
        return ram_bytes <= 1024 * self.ram_kib and flash_bytes <= 1024 * self.flash_kib


# Smallest first. The sizes are from pqm4's README and the board pages of RIOT and PlatformIO.
BOARDS = (
    Board("CW308T-STM32F3", 40, 256),
    Board("NUCLEO-L433RC", 64, 256),
    Board("STM32F4DISCOVERY", 128, 1024),  # Its other 64 KiB lie apart.
    Board("nRF52840-DK", 256, 1024),
    Board("NUCLEO-L4R5ZI", 640, 2048),
)
