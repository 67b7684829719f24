from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, SEATS, fact

LONG = "Seats are billed monthly at the list price, and the List Price is fixed for a year. " * 2


def test_more_appears_only_while_the_text_really_overflows(open_panel):
    panel = open_panel("/items")
    panel.give(memories=[fact("long", LONG), fact("three", "one\ntwo\nthree")])
    more = panel.page.get_by_role("button", name="More: ")
    expect(more).to_have_count(1)
    clamped = panel.texts().first.bounding_box()["height"]
    assert clamped == panel.texts().last.bounding_box()["height"]
    more.click()
    assert panel.texts().first.bounding_box()["height"] > clamped
    panel.keys.press("Enter")
    expect(more).to_be_focused()
    panel.page.locator("main").evaluate("(main) => { main.style.maxWidth = 'none' }")
    expect(more).to_have_count(0)


def test_a_source_that_wraps_leaves_no_dot_on_a_line_of_its_own(open_panel):
    panel = open_panel("/items")
    source = {"label": "Invoice thread " * 6, "url": "/invoices", "at": "2020-09-03T12:00:00Z"}
    panel.give(memories=[fact("a", CURRENCY, source=source)])
    link, date = (
        panel.page.get_by_role("link").bounding_box(),
        panel.page.locator(".mm-fact").nth(1).bounding_box(),
    )
    assert (date["x"], date["y"]) == (link["x"], link["y"] + link["height"])


def test_a_chunk_has_one_mark_a_page_a_score_and_only_remove(open_panel):
    panel = open_panel("/items")
    source = {"label": "Pricing guide", "page": 1204, "url": "/docs/pricing"}
    panel.give(
        memories=[fact("chunk", LONG[:80], kind="knowledge", match="LIST price", score=0.7, source=source)]
    )
    expect(panel.page.locator("mark")).to_have_text(["list price"])
    expect(panel.page.get_by_role("link")).to_have_text("Pricing guide · p. 1204")
    expect(panel.page.locator(".mm-badge")).to_have_text(["Knowledge"])
    expect(panel.page.locator(".mm-score")).to_have_text("Match score 0.70")
    expect(panel.page.locator(".mm-score")).to_have_css("font-variant-numeric", "tabular-nums")
    panel.rows.get_by_role("button").click()
    panel.expect_event("remove", "chunk")


def test_a_replaced_fact_offers_only_its_history(open_panel):
    panel = open_panel("/items")
    panel.give(
        memories=[
            fact(
                "old",
                SEATS,
                superseded_at="2020-03-02T12:00:00Z",
                audience="me",
                uses=14,
                actions=["edit", "history"],
            )
        ]
    )
    expect(panel.page.locator(".mm-meta")).to_have_text("Replaced 2 Mar 2020UserUsed 14 times")
    panel.rows.get_by_role("button").click()
    panel.expect_event("show_history", "old")


def test_actions_show_on_hover_and_focus_and_always_on_touch(open_panel):
    panel = open_panel("/items")
    actions = panel.row(EMAIL).locator(".mm-row-actions").first
    expect(actions).to_have_css("opacity", "0")
    panel.row(EMAIL).hover()
    expect(actions).to_have_css("opacity", "1")
    panel.page.mouse.move(900, 10)
    panel.button(f"Edit: {EMAIL}").focus()
    expect(actions).to_have_css("opacity", "1")
    touch = open_panel("/items", has_touch=True, is_mobile=True)
    expect(touch.row(EMAIL).locator(".mm-row-actions").first).to_have_css("opacity", "1")


def test_an_item_in_a_list_is_edited_then_forgotten_and_its_toast_lasts_ten_seconds(open_panel):
    panel = open_panel("/items")
    panel.button(f"Edit: {EMAIL}").click()
    panel.keys.type("!")
    panel.keys.press("Enter")
    expect(panel.button(f"Edit: {EMAIL}!")).to_be_focused()
    panel.stop_clock()
    panel.button(f"Delete: {EMAIL}!").click()
    panel.button("Forget").click()
    undo = panel.button(f"Undo: {EMAIL}!")
    expect(undo).to_be_focused()
    panel.page.mouse.move(900, 10)
    panel.pass_time(9.5)
    expect(undo).to_be_visible()
    panel.pass_time(1)
    expect(panel.button(f"Edit: {CURRENCY}")).to_be_focused()


def test_an_item_alone_asks_and_offers_undo(open_panel):
    panel = open_panel("/item")
    expect(panel.page.locator(".mm-badge")).to_have_text(["Workspace"])
    panel.button(f"Delete: {CURRENCY}").click()
    panel.button("Forget").click()
    expect(panel.button(f"Undo: {CURRENCY}")).to_be_focused()
    panel.keys.press("Enter")
    expect(panel.texts()).to_have_text([CURRENCY])


def test_a_source_link_says_where_the_fact_was_learned_and_a_plain_label_is_left_alone(open_panel):
    panel = open_panel("/items")
    sources = [
        {"label": "Daily digest · run 9", "url": "/runs/9"},
        {"label": "Learned from your edits", "url": "/edits"},
        {"label": "You said so"},
    ]
    panel.give(memories=[fact(source["label"], SEATS, source=source) for source in sources])
    expect(panel.page.locator(".mm-fact")).to_have_text(
        ["Learned in Daily digest · run 9", "Learned from your edits", "You said so"]
    )


def test_every_scope_that_a_host_names_gets_a_badge(open_panel):
    panel = open_panel("/items")
    scopes = ["User", "Workspace", "team", "org", "knowledge", "Agent · Finance", "constructor"]
    panel.give(memories=[fact(scope, SEATS, scope=scope) for scope in scopes])
    expect(panel.page.locator(".mm-badge")).to_have_text(
        ["User", "Workspace", "Team", "Org", "Knowledge", "Agent · Finance", "constructor"]
    )
    expect(panel.page.locator(".mm-badge[data-tone=info]")).to_have_text("Knowledge")


def test_a_line_of_details_breaks_between_facts_and_not_inside_one(open_panel):
    panel = open_panel("/items", width=320)
    at = "2020-03-02T12:00:00Z"
    sources = [{"label": "Call notes" + " x" * length, "at": at} for length in range(8)]
    panel.give(memories=[fact(source["label"], SEATS, source=source, uses=14) for source in sources])
    facts = panel.page.locator(".mm-fact")
    expect(facts).to_have_count(24)
    assert facts.evaluate_all("all => Math.max(...all.map((one) => one.getBoundingClientRect().height))") < 25
