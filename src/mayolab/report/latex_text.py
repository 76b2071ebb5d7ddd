"""Plain text as LaTeX: escaping, labels, line breaks, and how wide the result is set."""

import hashlib
import re
import unicodedata
from functools import lru_cache

_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_ESCAPES = str.maketrans(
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
# Upper bounds on the widths of Computer Modern's characters, in ems.
_EMS = {
    character: width
    for characters, width in {
        "il.,'![]`": 0.28,
        "fj- ": 0.335,
        "rst()I:;": 0.395,
        "cez_": 0.445,
        "ago0123456789*/?$": 0.5,
        "kqvxyJ": 0.53,
        "bdhnpuS": 0.56,
        "BEFLPZ": 0.71,
        "m%#": 0.84,
        "M": 0.92,
        "W": 1.03,
    }.items()
    for character in characters
}
_OTHER_EMS = 0.79
_BOLD, _MATHEMATICS = 1.17, 1.25
_LONGEST_LABEL = 60
# In ems.
_LONGEST_WORD, _JUSTIFIED_WORD = 24, 10


def escape_latex(text: str) -> str:
    r"""ASCII that pdflatex sets as this text. What its fonts may lack is named by its code point.

    >>> print(escape_latex("50% \u00e9 --x \u03b1"))
    50\% \'{e} -{}-x (U+03B1)
    """
    escaped = " ".join(unicodedata.normalize("NFC", text).split()).translate(_ESCAPES)
    escaped = re.sub(r"-(?=-)|[!?](?=`)", r"\g<0>{}", escaped)  # These would form ligatures.
    return re.sub(r"[^ -~]", lambda match: _character(match[0]), escaped)


def _character(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"(U+{ord(character):04X})"


def running_text(text: str) -> str:
    """Escaped text in which powers are raised, quotations open, and very long words may break.

    >>> print(running_text('"Title", 2^143 and t^(N+1)'))
    ``Title", 2$^{143}$ and t$^{N+1}$
    """
    words = (
        r"\allowbreak{}".join(map(escape_latex, broken(word, _LONGEST_WORD)))
        for word in text.split()
    )
    power = r"\\textasciicircum\{\}(?:(-?\d+(?:\.\d+)?|[A-Za-z]\b)|\(([A-Za-z0-9+-]+)\))"
    raised = re.sub(power, r"$^{\1\2}$", " ".join(words))
    quoted = re.sub(r'(^| )"(?=\w)', r"\1``", raised)
    return re.sub(r"`(mayolab [a-z0-9 -]+)`", r"\\texttt{\1}", quoted)


def title_text(text: str) -> str:
    """A caption or a heading. One with a long word cannot be justified within the margins."""
    has_long_word = any(ems(escape_latex(word)) > _JUSTIFIED_WORD for word in text.split())
    return r"\raggedright " * has_long_word + running_text(text)


def label_key(identity: str) -> str:
    """The key of a table's label. If characters must go, a hash keeps different names apart.

    >>> label_key("security:MAYO1-r2"), label_key("security:50% {x}")
    ('tab:security:MAYO1-r2', 'tab:security:50-x-c995fc')
    """
    safe = re.sub(r"[^A-Za-z0-9:.+-]+", "-", identity)
    if safe == identity and len(safe) <= _LONGEST_LABEL:
        return f"tab:{safe}"
    digest = hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()
    return f"tab:{safe[: _LONGEST_LABEL - 20].strip('-:')}-{digest[:6]}"


def ems(latex: str) -> float:
    """About how wide the widest line of a cell is set, erring on the wide side."""
    return max(map(_line_ems, latex.split("\n")))


@lru_cache(4096)
def _line_ems(latex: str) -> float:
    shown = re.sub(r"\\(textbf|scriptsize)|\\['`^~\"rvc](?=\{)", "", latex)
    shown = re.sub(r"\\[A-Za-z]+|\\[${}]", "=", shown)
    width = 0.0
    for index, part in enumerate(shown.split("$")):
        characters = re.sub(r"[\\{}^_ ]" if index % 2 else r"[\\{}]", "", part)
        plain = sum(_EMS.get(character, _OTHER_EMS) for character in characters)
        width += plain * _MATHEMATICS if index % 2 else plain
    return width * _BOLD if r"\textbf" in latex else width


@lru_cache(4096)
def _character_ems(character: str) -> float:
    return _EMS.get(character) or ems(escape_latex(character))


def broken(text: str, most_ems: float) -> list[str]:
    """Plain text in lines of at most this width, broken at a space or a comma if there is one.

    >>> broken("n=107,m=64,o=22,k=3 and more", 8)
    ['n=107,m=64,', 'o=22,k=3 and', 'more']
    """
    lines, line, width = [], "", 0.0
    for character in text:
        step = _character_ems(character)
        if line and width + step > most_ems and character != " ":
            ends = (max(map(line.rfind, marks)) + 1 for marks in (" ,", "-./_"))
            end = next(filter(None, ends), len(line))
            lines.append(line[:end].rstrip())
            line = line[end:]
            width = ems(escape_latex(line))
        line, width = line + character, width + step
    return [*lines, line.rstrip()]
