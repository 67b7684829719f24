"""Why a question would recall some memories and not others."""
