"""Every state of every component, drawn from props alone."""

from memory_manager.demo.gallery.page import gallery_page

__all__ = ["gallery_page"]
