import re

from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, LENGTH, ON_CALL, REFUNDS, SEATS, fact
from tests.browser.harness import add_latency, settle


def test_typing_filters_live_and_chips_combine_with_it(panel):
    chips = panel.page.get_by_role("group", name="Filter by category").get_by_role("button")
    expect(chips).to_have_text(["All 6", "Customers 3", "Preferences 2", "Team 1"])
    panel.search.press_sequentially("bill")
    expect(panel.texts()).to_have_text([CURRENCY, ON_CALL])
    expect(chips).to_have_text(["All 2", "Customers 1", "Preferences 0", "Team 1"])
    panel.button("Team 1").click()
    expect(panel.texts()).to_have_text([ON_CALL])
    expect(panel.button("Team 1")).to_have_attribute("aria-pressed", "true")
    expect(panel.page.locator(".mm-header")).to_contain_text("1 memory")
    panel.button("All 2").click()
    panel.expect_event("category_change", None)


def test_no_matches_offers_to_clear_every_filter(panel):
    panel.button("Team 1").click()
    panel.search.fill("dana")
    expect(panel.page.locator(".mm-placeholder")).to_contain_text("No memories match")
    panel.button("Clear filters").click()
    expect(panel.rows).to_have_count(6)
    expect(panel.search).to_have_value("")
    expect(panel.search).to_be_focused()


def test_search_ignores_case_and_accents_and_takes_punctuation_literally(panel):
    texts = [
        "我们用模型回答",
        "Wohnt in der Hauptstr., nicht Straße",
        "caf\u00e9 one",
        "cafe\u0301 two",
        "100% sure",
        "1000 sure",
        "Ask in #eng",
        "An engine",
        CURRENCY,
    ]
    panel.give(memories=[fact(str(index), text) for index, text in enumerate(texts)])
    found = {
        "模型": [0],
        "STRASSE": [1],
        "cafe": [2, 3],
        "100%": [4],
        "#eng": [6],
        "Kite & Co": [8],
        "gbp kite": [8],
        "ngine": [],
        ".*": [],
    }
    for query, indexes in found.items():
        panel.search.fill(query)
        panel.expect_event("query_change", query)
        expect(panel.texts()).to_have_text([texts[index] for index in indexes])


def test_a_burst_of_typing_announces_one_count_and_a_repeat_is_repeated(panel):
    expect(panel.page.locator(".mm-root > [aria-live=polite]")).to_be_empty()
    panel.stop_clock()
    for typed in ("d", "da", "dan"):
        panel.search.fill(typed)
        panel.expect_event("query_change", typed)
        panel.pass_time(0.2)
    panel.pass_time(1)
    expect(panel.spoken).to_have_text(["1 memory"])
    panel.search.fill("kite")
    expect(panel.texts()).to_have_text([CURRENCY])
    panel.pass_time(1)
    expect(panel.spoken).to_have_text(["1 memory", "1 memory"])


def test_a_slow_connection_loses_no_typed_character(panel):
    add_latency(panel.page, 300)
    panel.search.press_sequentially("northfield dental seats", delay=30)
    panel.expect_event("query_change", "northfield dental seats")
    expect(panel.search).to_have_value("northfield dental seats")
    panel.button(f"Edit: {SEATS}").click()
    expect(panel.editor).to_be_focused()
    panel.keys.type(" and two more clinics", delay=30)
    panel.keys.press("Enter")
    expect(panel.texts()).to_have_text([f"{SEATS} and two more clinics"])


def test_a_parent_that_lowers_the_query_does_not_eat_keys(open_panel):
    panel = open_panel("/minimal")
    add_latency(panel.page, 300)
    panel.search.press_sequentially("Dana ORTIZ prefers email", delay=30)
    settle(panel.page)
    assert panel.search.input_value().lower() == "dana ortiz prefers email"
    expect(panel.texts()).to_have_text([EMAIL])


def test_the_parent_can_set_the_query_and_escape_clears_it(panel):
    panel.give(query="refunds")
    expect(panel.search).to_have_value("refunds")
    panel.search.press("Escape")
    expect(panel.search).to_have_value("")
    expect(panel.rows).to_have_count(6)


def test_a_real_category_may_be_called_all(panel):
    panel.give(memories=[fact("a", SEATS, category="All"), fact("b", EMAIL, category="constructor")])
    panel.button("All 1").click()
    expect(panel.texts()).to_have_text([SEATS])
    expect(panel.button("constructor 1")).to_be_visible()


def test_hundreds_are_grouped_and_paged_with_exact_counts(panel):
    names = ["Customers", "Preferences", "Team"]
    panel.give(memories=[fact(f"m{n}", f"Fact {n}", category=names[n % 3]) for n in range(210)])
    headings = panel.page.get_by_role("heading", level=3)
    expect(panel.rows).to_have_count(50)
    expect(headings).to_have_text(["Customers 70"])
    for shown in (100, 150, 200, 210):
        panel.button("Show more").click()
        expect(panel.rows).to_have_count(shown)
    expect(headings).to_have_text(["Customers 70", "Preferences 70", "Team 70"])
    expect(panel.page.locator("[role=row]:focus-within")).to_have_count(1)
    panel.search.fill("fact 20")
    expect(panel.page.locator(".mm-header")).to_contain_text("11 memories")


def test_with_counts_the_parent_filters_and_pages(panel):
    panel.give(
        memories=[fact("a", LENGTH, category="Preferences")],
        related=[fact("b", REFUNDS)],
        query="words that are in neither",
        counts={"Preferences": 1200, "Team": 34},
        has_more=True,
    )
    expect(panel.page.locator(".mm-header")).to_contain_text("1,234 memories")
    expect(panel.page.get_by_role("grid", name="Related")).to_contain_text(REFUNDS)
    expect(panel.page.get_by_text("Showing 1 of 1,234")).to_be_visible()
    panel.button("Show more").click()
    panel.expect_event("load_more")


def test_scope_and_agent_filters_narrow_the_list(panel):
    rows = [fact("a", SEATS, scope="account"), fact("b", EMAIL, learned_by="Milky"), fact("c", LENGTH)]
    panel.give(memories=rows, scopes=["workspace", "account"], agents=["Milky"])
    panel.page.get_by_role("combobox", name="Scope").select_option(label="Workspace")
    expect(panel.texts()).to_have_text([EMAIL, LENGTH])
    panel.page.get_by_role("combobox", name="Agent").select_option("Milky")
    expect(panel.texts()).to_have_text([EMAIL])


def test_a_search_leaves_drafts_undo_and_expanded_text_with_their_own_memories(panel):
    long = " and so on" * 20
    panel.give(
        memories=[
            fact("a", f"Alpha{long}"),
            fact("b", f"Beta{long}"),
            fact("c", "Beta two"),
            fact("d", EMAIL),
        ]
    )
    panel.page.get_by_role("button", name="More: Alpha").click()
    panel.button("Edit: Beta two").click()
    panel.editor.fill("A draft")
    panel.give(recently_deleted=[fact("d", EMAIL)], ignored=["undo_expired"])
    panel.search.fill("beta")
    expect(panel.texts()).to_have_text([f"Beta{long}", re.compile(r"^Deleted\. \w")])
    expect(panel.page.get_by_role("button", name="More: Beta")).to_have_attribute("aria-expanded", "false")
    expect(panel.editor).to_have_value("A draft")
    panel.page.get_by_role("button", name="Delete: Beta and").click()
    panel.expect_event("delete", "b")


def test_two_seat_counts_are_side_by_side_when_searched_though_the_parent_names_no_conflict(panel):
    texts = [SEATS, "Northfield Dental wants a demo", "Northfield Dental has 40 seats"]
    panel.give(memories=[fact(text, text) for text in texts])
    expect(panel.texts()).to_have_text(texts)
    panel.search.fill("northfield")
    expect(panel.texts()).to_have_text([texts[0], texts[2], texts[1]])


def test_the_scope_and_agent_filters_share_one_short_line_of_a_side_panel(open_panel):
    panel = open_panel(width=360)
    panel.give(scopes=["workspace", "account"], agents=["Milky"])
    assert panel.page.locator(".mm-filters").bounding_box()["height"] < 32
