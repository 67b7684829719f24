"""Printing. Memories and file names may hold escape sequences, so everything passes through `harmless`."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_WRAPPED_ROWS = 1_000


def harmless(text: str) -> str:
    """Control characters and direction overrides are spelled out. Line breaks stay."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")


def say(line: str) -> None:
    print(one_line(line))


def remark(line: str) -> None:
    """On standard error, so that it stays out of a script's data."""
    print(one_line(line), file=sys.stderr)


def counted(number: int, one: str = "memory", several: str = "memories") -> str:
    return f"{number:,} {one if number == 1 else several}"


def print_json(value: object) -> None:
    """ASCII, so that it is the same in every locale and holds no control character."""
    print(json.dumps(value, indent=2, default=lambda when: when.isoformat()).replace("\x7f", "\\u007f"))


def print_table(headers: Sequence[str], rows: Sequence[Sequence[str]], *, wrapped: Sequence[str]) -> None:
    """A terminal gets a table that fits it. A pipe, or a very long list, gets one row a line."""
    if not sys.stdout.isatty() or len(rows) > _MOST_WRAPPED_ROWS:
        _print_lines([headers, *rows])
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold", no_wrap=header not in wrapped)
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    width, height = shutil.get_terminal_size()
    Console(width=width, height=height).print(table)


def _print_lines(rows: Sequence[Sequence[str]]) -> None:
    lines = [[one_line(cell) for cell in row] for row in rows]
    widths = [min(60, max(map(len, column))) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


@contextmanager
def spinner(doing: str) -> Iterator[None]:
    """On a terminal, for work of unknown length."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(doing):
        yield


@contextmanager
def progress_bar(doing: str, then: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal. Elsewhere a line for each tenth, and only for a long job."""
    if not sys.stderr.isatty():
        yield _tenths(doing, then)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total, description=then if done == total else doing)

        yield advance


def _tenths(doing: str, then: str) -> Callable[[int, int], None]:
    reported = 0

    def advance(done: int, total: int) -> None:
        nonlocal reported
        if total >= 2_000 and done * 10 // total > reported:
            reported = done * 10 // total
            remark(f"{then if done == total else doing}: {done:,} of {total:,}")

    return advance
