"""Each module here has a `TITLE`, an `ORDER`, and `states()`, which maps a caption to a component."""
