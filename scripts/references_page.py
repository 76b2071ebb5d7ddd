"""Write docs/reference/references.md from estimators/data/bibliography.toml."""

from pathlib import Path

from mayolab.estimators.bibliography import SEEN, Reference, references

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "references.md"
INTRODUCTION = """\
# References

These are mayolab's sources, grouped by how each was seen. Check a formula against its paper before
you rest a decision on one that was not read. Details that could not be verified, some given names
among them, are left out.

`mayolab cite` prints all of them as BibTeX, with an entry for mayolab itself. Name attacks, or the
keys below, to get those sources alone. In Python, `mayolab.cite("wedge")` returns the same text.

```console
$ mayolab cite wedge
@misc{wedge,
  author = {Ran, Lars},
...
```

`scripts/references_page.py` writes this page from `estimators/data/bibliography.toml`.
"""
HEADINGS = {
    "read": "Read",
    "script": "Seen as code",
    "second-hand": "Seen at second hand",
    "abstract": "Known by their abstracts",
}


def row(reference: Reference) -> str:
    names = ", ".join(" ".join(reversed(author.split(", "))) for author in reference.authors)
    title = f"[{reference.title}]({reference.link})" if reference.link else f"*{reference.title}*"
    venue = " ".join(filter(None, (reference.venue, reference.volume)))
    where = [venue, reference.eprint and f"ePrint {reference.eprint}"]
    if not any(str(reference.year) in part for part in where if part):
        where.append(str(reference.year))
    source = f"{names}. {title}. {', '.join(filter(None, where))}."
    return f"| `{reference.key}` | {source} | {reference.note or ''} |\n"


def page() -> str:
    text = INTRODUCTION
    for seen, meaning in SEEN.items():
        text += f"\n## {HEADINGS[seen]}\n\nFor each, {meaning}.\n\n"
        text += "| Key | Source | Note |\n|---|---|---|\n"
        text += "".join(row(each) for each in references().values() if each.seen == seen)
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
