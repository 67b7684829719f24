"""The demo app, the gallery and the launcher behind `memory-manager demo` and `serve`."""
