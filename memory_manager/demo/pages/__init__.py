"""The demo's further pages. Each module here has a `PAGE`, which the app and its navigation pick up."""
