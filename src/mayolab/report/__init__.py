"""Results as text, JSON, CSV, Markdown, LaTeX and plots. Nothing here computes or starts anything.

`result` defines what every result gives, and `formats` writes it out. The other modules lay out
one kind of result each.
"""

__all__: list[str] = []
