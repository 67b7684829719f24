"""Finds the parts of a sharing page, as a screen reader would."""

import re

from playwright.sync_api import expect

FACT = "Revenue docs live under /rev"


def ledger(page):
    return page.locator("[data-mm-part=ledger]")


def queue(page):
    return page.locator("[data-mm-part=requests]")


def action(within, verb, fact=FACT):
    return within.get_by_role("button", name=re.compile(f"^{verb}: .*{re.escape(fact).replace('/', '.')}$"))


def expect_actions(within, *verbs):
    expect(within.locator(".mm-row-buttons > button")).to_have_text(list(verbs))


def expect_spoken(within, words):
    expect(within.locator("[data-mm-live]").last).to_contain_text(words)
