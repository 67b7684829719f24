"""Prints the command line's reference page: `python -m memory_manager.cli.reference > docs/cli.md`."""

import inspect
from collections.abc import Iterator
from typing import Any

import typer

from memory_manager.cli.app import PROGRAM, app

_INTRODUCTION = f"""\
# Command line

<!-- Generated: python -m memory_manager.cli.reference > docs/cli.md -->

Use `{PROGRAM}` to look into a store, correct it, move memories in and out, or maintain it, without
writing code. Name the store with `--db` and the person with `--user`.
It is safe to run while your app is running.

```sh
{PROGRAM} import memories.json --db .data/memory.db --user dana
{PROGRAM} list --db .data/memory.db --user dana
{PROGRAM} recall "How many seats?" --db .data/memory.db --user dana --explain
{PROGRAM} delete --source "Old CRM" --db .data/memory.db --user dana
```

- Options follow the command. Results go to standard output; progress, warnings and errors to standard error.
- An error is one line. The exit status is 1 for a failure, 2 for a mistake in the arguments and 130 for
  Ctrl-C. `MEMORY_MANAGER_DEBUG=1` adds a traceback to an unexpected failure.
- Only `add`, `import`, `mcp` and `demo` make a store. Elsewhere, a `--db` that does not exist is an error.
- Tables spell out control characters (`\\x1b`). In a pipe, each row is one line.
- Without `--embedder`, commands use the store's own [embedder](search.md#embedders) if it is the default or
  a Sentence Transformers model that this machine has downloaded. With any other than the store's, they say
  so and search by keyword, and what they add is embedded by your app's next `maintain()`.
  `maintain --reembed --embedder NAME` moves a store.

See also [why a memory was not recalled](overview.md#try-a-question),
[import and export](import-export.md) and [MCP](mcp.md).
"""


def reference() -> str:
    """The page, from the same definitions as `--help`."""
    group: Any = typer.main.get_command(app)
    sections = (line for name, command in group.commands.items() for line in _section(name, command))
    return _INTRODUCTION + "\n".join(sections) + "\n"


def _section(name: str, command: Any) -> Iterator[str]:
    parameters = sorted(command.params, key=lambda parameter: parameter.param_type_name != "argument")
    usage = [
        _spelling(parameter) if parameter.required else f"[{_spelling(parameter)}]"
        for parameter in parameters
        if parameter.required or parameter.param_type_name == "argument"
    ]
    yield f"\n## {name}\n\n```\n{PROGRAM} {' '.join([name, *usage])} [OPTIONS]\n```\n"
    yield " ".join(inspect.cleandoc(command.help).split()) + "\n"
    yield "| Argument | Meaning | Default |\n|---|---|---|"
    for parameter in parameters:
        cells = (f"`{_spelling(parameter)}`", parameter.help, _default(parameter))
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.name).upper()
    return " ".join(filter(None, (", ".join(parameter.opts), parameter.metavar)))


def _default(parameter: Any) -> str:
    value = "required" if parameter.required else f"`{parameter.default}`" if parameter.default else ""
    return ", else ".join(filter(None, (parameter.envvar and f"`${parameter.envvar}`", value)))


if __name__ == "__main__":
    print(reference(), end="")
