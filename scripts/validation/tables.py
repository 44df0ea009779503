"""Prints tables in the manual's Markdown form."""

from collections.abc import Iterable, Sequence


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (titles, *rows)]
    print(lines[0], "|---" * len(titles) + "|", *lines[1:], "", sep="\n", flush=True)
