"""Prints tables in the manual's Markdown form."""

from collections.abc import Iterable, Sequence


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Shows each row as soon as `rows` gives it."""
    print("|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|", flush=True)
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print(flush=True)
