import reflex as rx

from memory_manager.state import memory_panel, request_queue, shared_ledger, teach_chip
from memory_manager.state.sharing.news import sharing_news
from tests.browser.site.identity import current, person_switch

PROPOSALS = [
    {"id": "reviews", "text": "Reviews are on Thursdays"},
    {"id": "beta", "text": "The beta has 40 customers"},
]


def chip(proposal):
    return teach_chip(
        memories=current,
        proposal_id=proposal["id"],
        text=proposal["text"],
        category="Job hunt",
        source="Planning chat",
        source_url="https://chat.example/412",
        wide_threshold=3,
    )


PAGES = {
    "/test/ledger": lambda: rx.el.main(
        shared_ledger(memories=current, wide_threshold=3), request_queue(memories=current), person_switch()
    ),
    "/test/news": lambda: rx.el.main(sharing_news(memories=current), memory_panel(memories=current)),
    "/test/teach": lambda: rx.el.main(rx.foreach(rx.Var.create(PROPOSALS), chip)),
    "/test/team-panel": lambda: rx.el.main(memory_panel(memories=current)),
}
