"""A list whose rows hold controls. grid.js gives it its keys, and row-names.js names its rows."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import el


def grid(rows: Any, *more: Any, name: object, card: bool = True, **attributes: Any) -> rx.Component:
    """`rows` are `grid_row`s. Grids inside one `data_mm_lists=""` share a Tab stop."""
    selector = ".mm-card.mm-list" if card else ".mm-list"
    # Orca calls every row "not selected" whose parent is the grid itself.
    return el(selector, el("div", rows, *more, role="rowgroup"), role="grid", aria_label=name, **attributes)


def grid_row(*children: Any, header: bool = False) -> rx.Component:
    """Arrow keys land on the row, or on its control marked `data_mm_stop=""`."""
    cell = el("div", *children, role="rowheader" if header else "gridcell")
    return el(".mm-grid-row", cell, role="row", tab_index=0)
