"""Linear algebra and solvers of quadratic systems, which count their work."""
