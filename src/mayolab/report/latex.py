"""Write LaTeX that needs no package."""

import re
import unicodedata

from mayolab.report.result import Block, Equations, Heading, LatexTable, PageBreak, Table

# A float does not break across pages.
_ROWS_PER_FLOAT = 36
_LATEX_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True)
)
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\N{EN DASH}": r"\textendash{}",
        # After a row's closing \\, these two would be read as its arguments.
        "[": "{[}",
        "*": "{*}",
    }
)


def latex_block(block: Block | LatexTable | PageBreak) -> str:
    match block:
        case Heading(text):
            return rf"\subsection*{{{escape_latex(text)}}}"
        case Table():
            return "\n\\clearpage\n".join(map(_float, _pages(block))) + "\n"
        case LatexTable():
            return _float(block)
        case Equations(caption, _, typeset):
            # Unlike a display, a formula in running text breaks at the margin.
            lines = (rf"\hangindent=4em\noindent\qquad ${each}$\par" for each in typeset)
            return "\n".join(
                [r"\begin{flushleft}", _paragraph(caption), *lines, r"\end{flushleft}"]
            )
        case PageBreak():
            return r"\clearpage"
    # Without justifying, a long name or link cannot run into the margin.
    return "\n".join(
        [r"\begin{flushleft}", *map(_paragraph, block.split("\n")), r"\end{flushleft}"]
    )


def _pages(table: Table) -> list[LatexTable]:
    headings = [[escape_latex(column.heading) for column in table.columns]]
    cells = [[escape_latex(cell) for cell in row] for row in table.cells()]
    starts = range(0, len(cells) or 1, _ROWS_PER_FLOAT)
    column_types = "".join(alignment[0] for alignment in table.alignments())
    return [
        LatexTable(
            column_types,
            [headings, cells[start : start + _ROWS_PER_FLOAT]],
            f"{table.title} (continued)" if start and table.title else table.title,
            table.notes if start == starts[-1] else (),
            table.latex_font,
        )
        for start in starts
    ]


def _float(table: LatexTable) -> str:
    lines = [r"\begin{table}[htbp]", r"\centering" + table.font]
    if table.title:
        lines.append(rf"\caption{{{escape_latex(table.title)}}}")
    # The box keeps a table that is wider than the text centred on the page.
    lines += [r"\makebox[\linewidth]{%", rf"\begin{{tabular}}{{{table.column_types}}}", r"\hline"]
    for group in table.groups:
        lines += [" & ".join(row) + r" \\" for row in group] + [r"\hline"]
    lines.append(r"\end{tabular}}")
    if table.notes:
        lines += [r"\par\smallskip\footnotesize\raggedright", *map(_paragraph, table.notes)]
    return "\n".join([*lines, r"\end{table}"])


def _paragraph(text: str) -> str:
    """Plain text as a paragraph, with the exponents of powers such as 2^143 raised."""
    power = r"\\textasciicircum\{\}(-?\d+(?:\.\d+)?)"
    return re.sub(power, r"$^{\1}$", escape_latex(text)) + r"\par"


def escape_latex(text: str) -> str:
    r"""ASCII that pdflatex sets as this text. What its fonts may lack is named by its code point.

    >>> print(escape_latex("50% \u00e9 --x \u03b1"))
    50\% \'{e} -{}-x (U+03B1)
    """
    escaped = " ".join(unicodedata.normalize("NFC", text).split()).translate(_LATEX_ESCAPES)
    escaped = re.sub(r"-(?=-)|[!?](?=`)", r"\g<0>{}", escaped)  # These would form ligatures.
    return re.sub(r"[^ -~]", lambda match: _latex_character(match[0]), escaped)


def _latex_character(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _LATEX_ACCENTS:
        return rf"\{_LATEX_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"(U+{ord(character):04X})"
