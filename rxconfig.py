"""Lets `reflex run` serve the demo from a checkout, with hot reload."""

import os

import reflex as rx

from memory_manager.demo.hosting.toolchain import build_environment

os.environ.update(build_environment())

config = rx.Config(
    app_name="memory_manager",
    app_module_import="memory_manager.demo.app",
    backend_host="127.0.0.1",
    state_manager_mode="memory",
    show_built_with_reflex=False,
    disable_plugins=[rx.plugins.SitemapPlugin],
)
