"""The demo with a model on loopback, and with Reflex's state in Redis, which reloads it for every event."""

import re
import threading

import pytest
import redis
from playwright.sync_api import expect

from tests.agent.provider import Answer, provider_server
from tests.browser.harness import row_of, settle
from tests.browser.harness.servers import RunningApp
from tests.servers import redis_server


@pytest.fixture(scope="module")
def running(built_site, tmp_path_factory):
    with provider_server() as provider, redis_server() as redis_url:
        settings = {"MEMORY_MANAGER_MODEL": "openai-chat:local-model", "REFLEX_REDIS_URL": redis_url}
        settings |= {"REFLEX_STATE_MANAGER_MODE": "redis", "GRANIAN_WORKERS": "1"}
        folder = tmp_path_factory.mktemp("streaming")
        app = RunningApp(built_site, folder, **settings, **provider.environment)
        yield app, provider, redis_url
        app.close()


def test_the_panel_works_while_a_reply_streams_and_a_failed_reply_can_be_tried_again(running, visit):
    app, provider, _ = running
    page = visit("/", app=app)
    expect(page.get_by_text("Answers come from openai-chat:local-model")).to_be_visible()
    provider.prose = Answer(text="They have 25 seats. Anything else?", hold=threading.Event())
    provider.finds("I look after the dental accounts")
    message = "How many seats does Northfield Dental have? I look after the dental accounts."
    page.get_by_label("Message Milky").fill(message)
    page.keyboard.press("Enter")
    answer = page.get_by_role("log").get_by_role("article").last
    expect(answer).to_contain_text("They have")
    page.get_by_role("button", name="Delete: Kite").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    expect(answer).to_have_attribute("aria-busy", "true")
    provider.prose.hold.set()
    expect(answer).to_contain_text("Anything else?")
    expect(answer).to_contain_text("Memory saved")
    expect(row_of(page.get_by_role("complementary"), "dental accounts")).to_be_visible()
    assert "Northfield Dental has 25 seats" in str(provider.requests[0]["messages"][:-1])

    page.reload()
    expect(answer).to_contain_text("Anything else?")
    provider.prose = Answer(status=500, text="Who approves refunds?")
    page.get_by_label("Message Milky").fill("Who approves refunds?")
    page.keyboard.press("Enter")
    expect(answer).to_contain_text("did not come through")
    expect(answer).not_to_contain_text("Relied on")
    provider.prose = Answer(text="Sam does.")
    answer.get_by_role("button", name="Try again").click()
    expect(answer).to_contain_text("Sam does.")
    last_reply = [request for request in provider.requests if not request.get("tools")][-1]
    assert [message["content"] for message in last_reply["messages"] if message["role"] != "system"] == [
        message,
        "They have 25 seats. Anything else?",
        "Who approves refunds?",
    ]
    assert "refunds" not in app.log()


def test_an_anonymous_visitors_chat_survives_a_reload_and_is_saved_nowhere_on_the_server(running, visit):
    app, provider, redis_url = running
    provider.reset()
    provider.prose = Answer(text="Tromsdalen is lovely.")
    page = visit("/test/visitor-chat", app=app, user=None)
    for count, message in enumerate(("I live in Tromsdalen", "Where do I live?"), 1):
        page.get_by_label("Message").fill(message)
        page.keyboard.press("Enter")
        expect(page.get_by_text("→ Tromsdalen is lovely.")).to_have_count(count)
        page.reload()
        expect(page.get_by_text("→ Tromsdalen is lovely.")).to_have_count(count)
    settle(page)
    # The last test's turn may still be reaching the provider, to be learned from.
    theirs = [request for request in provider.requests if re.search("Tromsdalen|I live", str(request))]
    assert [request["stream"] for request in theirs] == [True, True]
    assert "I live in Tromsdalen" in str(theirs[-1])
    with redis.Redis.from_url(redis_url) as client:
        saved = [client.get(key) for key in client.scan_iter() if client.type(key) == b"string"]
    assert any(b"VisitorChat" in value for value in saved)
    files = [path.read_bytes() for path in app._log.parent.iterdir() if path.is_file()]
    assert all(b"Tromsdalen" not in content for content in (*saved, *files))
