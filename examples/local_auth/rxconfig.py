from pathlib import Path

import reflex as rx

# Databases stay in a hidden folder, where the dev server does not mistake their changes for edits.
Path(".data").mkdir(exist_ok=True)

config = rx.Config(
    app_name="helpdesk",
    db_url="sqlite:///.data/accounts.db",
    backend_host="127.0.0.1",
    telemetry_enabled=False,
    show_built_with_reflex=False,
    plugins=[rx.plugins.RadixThemesPlugin()],
    disable_plugins=[rx.plugins.SitemapPlugin],
)
