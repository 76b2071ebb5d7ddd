"""Regenerate every table and figure, check them, and write one report."""

from mayolab.reproduce.runner import Reproduction, reproduce

__all__ = ["Reproduction", "reproduce"]
