"""One memory in a list: its row, its editor, its questions and its Undo."""
