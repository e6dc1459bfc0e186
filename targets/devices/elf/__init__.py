"""An ELF as a device: its functions are called in an emulator, as a map says."""

from .emulated import ElfDevice

__all__ = ["ElfDevice"]
