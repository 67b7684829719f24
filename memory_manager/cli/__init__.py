"""The `memory-manager` command. Each command imports what it needs, so that `--help` is quick."""

from memory_manager.cli.app import main

__all__ = ["main"]
