"""The options that commands share."""

from typing import Annotated

import typer

DEFAULT_WORKSPACE = "default"
DEFAULT_PORT = 3000

Database = Annotated[
    str,
    typer.Option(
        "--db", envvar="MEMORY_MANAGER_DB", metavar="PATH|URL", help="A SQLite file or a PostgreSQL URL."
    ),
]
User = Annotated[
    str, typer.Option("--user", envvar="MEMORY_MANAGER_USER", metavar="ID", help="Whose memory it is.")
]
Workspace = Annotated[
    str,
    typer.Option("--workspace", envvar="MEMORY_MANAGER_WORKSPACE", metavar="NAME", help="Their workspace."),
]
Port = Annotated[
    int,
    typer.Option("--port", min=0, max=65535, metavar="PORT", help="A loopback port; 0 picks a free one."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
EMBEDDER_HELP = "A Sentence Transformers model, provider:model for a hosted one, or default."
Embedder = Annotated[
    str | None,
    typer.Option("--embedder", envvar="MEMORY_MANAGER_EMBEDDER", metavar="NAME", help=EMBEDDER_HELP),
]
