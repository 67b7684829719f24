import httpx
import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from memory_manager import StoreUnavailable
from memory_manager.agent import Archivist
from memory_manager.integrations.http import memory_api
from tests.integrations.hosts import CARD, WHY, on_sqlite, served, texts


@pytest.fixture
def app(store):
    async def caller(request):
        user = request.headers.get("Authorization")
        return store.as_user(user, agent="Milky") if user else None

    return memory_api(caller, Archivist(store, agent="Milky"))


@pytest.fixture
def api(app):
    with TestClient(app, headers={"Authorization": "dana"}) as client:
        yield client


def problem(response):
    return response.status_code, response.json()["error"]


def test_an_agent_stores_finds_changes_and_deletes(api, dana):
    fact = {"text": "Likes tea", "metadata": {"crm": 7}, "expires_at": "2999-01-01T00:00:00Z"}
    made = api.post("/memories", json=fact)
    assert (made.status_code, made.headers["Cache-Control"]) == (201, "no-store")
    path = f"/memories/{made.json()['id']}"
    assert api.get(path).json() == made.json()
    dana.remember("Sells tea", category="Work")
    first = api.get("/memories", params={"limit": 1}).json()
    assert (
        api.get("/memories", params={"cursor": first["next_cursor"]}).json()["items"][0]["text"]
        == "Sells tea"
    )
    for wanted in ({"where": '{"crm": 7}'}, {"query": "likes"}, {"category": "general"}):
        assert api.get("/memories", params=wanted).json()["items"] == [made.json()]
    [hit] = api.post("/recall", json={"query": "tea", "where": {"crm": 7}, "response_id": "chat/1"}).json()

    assert api.patch(path, json={"pinned": True}).json()["expires_at"] == fact["expires_at"]
    changes = {"text": "Likes coffee", "category": "Food", "expires_at": None, "metadata": {}}
    assert changes.items() <= api.patch(path, json={**changes, "version": 1}).json().items()
    [seen] = api.get("/replies/chat%2F1/trail").json()
    assert (hit["memory"]["text"], seen["memory"]["text"], seen["since"]) == (
        "Likes tea",
        "Likes tea",
        "edited",
    )
    assert api.delete(path).status_code == 204
    assert (problem(api.get(path)), texts(dana)) == ((404, "NotFound"), ["Sells tea"])


@on_sqlite
def test_only_the_resolver_names_a_person(api, app, dana):
    sam = dana.store.as_user("sam")
    secret = sam.remember("The door code is 4411")
    sam.recall("door code", response_id="r1")
    turn = {"message": "Remember that I like jam. I have a cat.", "conversation": "c1"}
    ticket = api.post("/prepare", json=turn, headers={"Authorization": "sam"}).json()["ticket"]
    before = sam.browse().items
    for method in ("GET", "PATCH", "DELETE"):
        theirs, nobodys = (api.request(method, f"/memories/{id_}", json={}) for id_ in (secret.id, "0" * 32))
        assert (theirs.status_code, theirs.text) == (404, nobodys.text)
    assert api.get("/memories?user=sam").json()["items"] == api.get("/replies/r1/trail").json() == []
    assert api.post("/recall", json={"query": "door code"}).json() == []
    assert problem(api.post("/observe", json={"ticket": ticket, "reply": "Hi"})) == (404, "NotFound")
    assert problem(api.post("/memories", json={"text": "Hi", "user": "sam"})) == (422, "InvalidInput")
    assert api.post("/end", json={"conversation": "c1"}).json() == []
    assert (sam.browse().items, sam.conversations()[0].status, texts(dana)) == (before, "active", [])

    routes = [(method, path) for path, methods in app.openapi()["paths"].items() for method in methods]
    assert len(routes) == 10
    for method, path in routes:
        refused = api.request(method, path, content=b"{", headers={"Authorization": ""})
        assert (problem(refused), refused.headers["WWW-Authenticate"]) == ((401, "Unauthorized"), "Bearer")


@on_sqlite
def test_each_failure_has_its_status_and_changes_nothing(api, dana, team):
    tea = dana.remember("Likes tea")
    path = f"/memories/{tea.id}"
    dana.delete(dana.remember("Likes jam").id)
    for method, where, body, expected in [
        ("POST", "/memories", {"text": CARD}, (403, "Refused")),
        ("PATCH", path, {"text": CARD, "category": "Cards", "metadata": {"a": 1}}, (403, "Refused")),
        ("PATCH", path, {"text": "Likes milk", "metadata": {"a": "x" * 9_000}}, (422, "InvalidInput")),
        ("PATCH", path, {"text": CARD, "expires_at": "2001-01-01T00:00:00Z"}, (403, "Refused")),
        ("PATCH", path, {"category": "Food", "version": 2}, (409, "StaleVersion")),
        ("DELETE", f"/memories/{team[1].id}", None, (403, "NotAllowed")),
        ("POST", "/memories", {"text": "Likes jam"}, (409, "NotRemembered")),
        ("POST", "/memories", {"text": ["Private words"]}, (422, "InvalidInput")),
        ("POST", "/memories", {"text": "Private words\0"}, (422, "InvalidInput")),
        ("POST", "/memories", {"text": "x" * 2**20}, (413, "TooLarge")),
        ("GET", "/memories?where={", None, (422, "InvalidInput")),
        ("GET", "/memories?where=[1]", None, (422, "InvalidInput")),
        ("POST", "/prepare", {"message": "Hi"}, (422, "InvalidInput")),
        (
            "POST",
            "/prepare",
            {"message": "Hi", "conversation": "c", "timezone": "Europe"},
            (422, "InvalidInput"),
        ),
        ("POST", "/observe", {"ticket": "é", "reply": ""}, (422, "InvalidInput")),
        ("POST", "/observe", {"ticket": "", "reply": ""}, (422, "InvalidInput")),
    ]:
        response = api.request(method, where, json=body)
        assert problem(response) == expected
        assert "Private words" not in response.text
        assert (response.json()["detail"] == WHY) == (expected[1] == "Refused")
    for odd in (b"{", b'{"text": "\\ud800"}', b'{"\\ud800": 1}', b'{"text": "a", "metadata": {"a": NaN}}'):
        response = api.post("/memories", content=odd, headers={"Content-Type": "application/json"})
        assert problem(response) == (422, "InvalidInput")
    assert (dana.get(tea.id), dana.count()) == (tea, 3)
    assert [entry.action for entry in dana.history(tea.id)] == ["learned"]


@on_sqlite
def test_a_turn_that_one_worker_prepared_is_observed_by_another(api, dana, open_store):
    other = open_store()
    second = TestClient(memory_api(lambda _: other.as_user("dana"), Archivist(other, agent="Milky")))
    chat = {"conversation": "c1", "timezone": "Europe/Lisbon"}
    turn = api.post("/prepare", json={"message": "I am allergic to peanuts.", **chat}).json()
    [learned] = second.post("/observe", json={"ticket": turn["ticket"], "reply": "Noted."}).json()
    history = [{"role": "user", "content": "Hello"}]
    turn = api.post(
        "/prepare", json={"message": "Am I allergic to peanuts?", "history": history, **chat}
    ).json()
    assert learned["text"] in turn["prompt"]
    assert dana.recalled_for(turn["response_id"])[0].memory.id == learned["id"]
    assert (
        WHY in api.post("/prepare", json={"message": f"Remember this: {CARD}", **chat}).json()["plain_reply"]
    )
    assert second.post("/end", json={"conversation": "c1"}).json() == []
    assert (dana.conversations()[0].status, dana.count()) == ("idle", 1)


@on_sqlite
def test_the_limit_counts_a_chunked_body_and_spares_an_app_mounted_beneath(dana):
    def caller(request):
        if request.query_params.get("down"):
            raise StoreUnavailable("db.internal refused the connection")
        return dana

    app, host = memory_api(caller, max_body=100), FastAPI()

    @host.post("/upload")
    async def upload(request: Request):
        return len(await request.body())

    app.mount("", host)
    assert "/prepare" not in app.openapi()["paths"]
    with served(app) as url, httpx.Client(base_url=url, trust_env=False) as client:
        assert problem(client.post("/memories", content=iter([b" " * 60] * 2))) == (413, "TooLarge")
        assert client.post("/upload", content=b" " * 1_000).json() == 1_000
        down = client.get("/memories?down=1")
        assert (problem(down), "db.internal" in down.text) == ((503, "StoreUnavailable"), False)


@on_sqlite
def test_an_unreadable_body_and_a_wrong_route_get_the_usual_answer(api):
    for kind, body in [
        ("application/x-www-form-urlencoded", b'{"text": "Sent with curl -d"}'),
        ("application/json", b"{"),
        ("application/json", b'{"text": "\xe9"}'),
        ("application/json", b"[" * 100_000),
    ]:
        response = api.post("/memories", content=body, headers={"Content-Type": kind})
        assert problem(response) == (422, "InvalidInput")
        assert "Content-Type: application/json" in response.json()["detail"]
    assert problem(api.get("/memory")) == (404, "NotFound")
    assert problem(wrong := api.get("/recall")) == (405, "MethodNotAllowed")
    assert wrong.headers["Allow"] == "POST"
