"""The former home of `Column` and `Table`, which some benchmarks still import."""

from mayolab.report.result import Column, Table

__all__ = ["Column", "Table"]
