"""A Reflex plugin that lets one build be served on any port."""

from typing import Unpack

from reflex_base.plugins.base import Plugin, PreCompileContext

_SAME_HOST = "endpoint.hostname = frontend_hostname;"
_SAME_PORT = "endpoint.port = window.location.port;"


class AnyPortPlugin(Plugin):
    """Reflex follows the page's host name but compiles the port in. This makes it follow the port too."""

    def pre_compile(self, **context: Unpack[PreCompileContext]) -> None:
        context["add_modify_task"]("utils/state.js", _follow_the_page_port)


def _follow_the_page_port(script: str) -> str:
    if _SAME_PORT in script:
        return script
    if _SAME_HOST not in script:
        raise RuntimeError(
            "This release of Reflex finds its backend in a way that the launcher does not know."
        )
    return script.replace(_SAME_HOST, f"{_SAME_HOST} {_SAME_PORT}")
