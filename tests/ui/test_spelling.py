import pytest
import reflex as rx

from memory_manager import state as bound
from memory_manager_ui import memory_item, memory_manager, memory_saved_chip


def nobody(_state):
    return None


@pytest.mark.parametrize(
    ("make", "slip", "nearest"),
    [
        (memory_manager, "confirm_delet", "confirm_delete"),
        (memory_manager, "confirmDelete", "confirm_delete"),
        (memory_manager, "max_lenght", "max_length"),
        (memory_manager, "row_action", "row_actions"),
        (memory_manager, "search_query", "query"),
        (memory_manager, "classname", "class_name"),
        (memory_saved_chip, "previus", "previous"),
        (lambda **props: memory_item(text="A fact", **props), "catgory", "category"),
        (lambda **props: bound.memory_panel(memories=nobody, **props), "confirm_delet", "confirm_delete"),
        (lambda **props: bound.memory_panel(memories=nobody, **props), "import_exprt", "import_export"),
        (
            lambda **props: bound.memory_chips(memories=nobody, response_id="r", **props).render(),
            "lables",
            "labels",
        ),
    ],
)
def test_a_misspelt_prop_warns_once_at_the_hosts_line_and_names_the_nearest(make, slip, nearest):
    with pytest.warns(UserWarning, match=f"no prop '{slip}'. Did you mean '{nearest}'") as caught:
        make(**{slip: True})
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error::UserWarning")
def test_style_props_and_attributes_pass_through_in_silence():
    panel = memory_manager(
        max_height="20rem",
        padding_x="4px",
        bg="white",
        marginTop="1px",
        _hover={"opacity": 1},
        data_testid="panel",
        aria_label="Facts",
        class_name="wide",
        key="panel",
        on_mount=rx.noop(),
        **{"--mm-radius": "0"},
    )
    assert {"maxHeight", "paddingInlineStart", "background", "marginTop", "--mm-radius"} <= panel.style.keys()


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_bound_panel_passes_on_no_unknown_prop_of_its_own():
    bound.memory_panel(memories=nobody, width="100%")
