"""Reading a message in another language than English, with an embedder that knows the language."""
