"""A loopback server for Anthropic's Messages API, and OpenAI's Responses and Chat Completions APIs."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODELS = ["anthropic:claude-haiku-4-5", "openai:test-model", "openai-chat:local-model"]


@dataclass
class Answer:
    """`data` is structured output, `text` is prose, and `hold` keeps the answer back until it is set."""

    data: dict | None = None
    text: str = ""
    status: int = 200
    refusal: bool = False
    cut_off: bool = False
    body: bytes | None = None
    hold: threading.Event | None = None
    arrived: threading.Event = field(default_factory=threading.Event)


def _anthropic(request, answer):
    content, stop = [{"type": "text", "text": answer.text}], "end_turn"
    if answer.refusal:
        content, stop = [], "refusal"
    elif answer.data is not None and request.get("tools"):
        call = {
            "type": "tool_use",
            "id": "toolu_1",
            "name": request["tools"][0]["name"],
            "input": answer.data,
        }
        content, stop = [call], "tool_use"
    elif answer.data is not None:
        content = [{"type": "text", "text": json.dumps(answer.data)}]
    stop = "max_tokens" if answer.cut_off else stop
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
    return {**message, "content": content, "stop_reason": stop, "stop_sequence": None, "usage": usage}


def _anthropic_stream(request, answer):
    whole = _anthropic(request, answer)
    yield {"type": "message_start", "message": {**whole, "content": [], "stop_reason": None}}
    for block in whole["content"]:
        if block["type"] == "text":
            empty = {**block, "text": ""}
            deltas = ({"type": "text_delta", "text": word} for word in _words(block["text"], answer))
        else:
            empty, words = {**block, "input": {}}, _words(json.dumps(block["input"]), answer)
            deltas = ({"type": "input_json_delta", "partial_json": word} for word in words)
        yield {"type": "content_block_start", "index": 0, "content_block": empty}
        yield from ({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}
    yield {"type": "message_stop"}


def _responses(request, answer):
    text = answer.text if answer.data is None else json.dumps(answer.data)
    part = {"type": "output_text", "text": text, "annotations": []}
    if answer.refusal:
        part = {"type": "refusal", "refusal": "I cannot help with that."}
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}
    if answer.data is not None and request.get("tools"):
        name = request["tools"][0]["name"]
        item = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": name, "arguments": text}
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "model": request["model"],
        "output": [{**item, "status": "completed"}],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }


def _completions(request, answer):
    text = answer.text if answer.data is None else json.dumps(answer.data)
    message, finish = {"content": text}, "stop"
    if answer.refusal:
        message = {"content": None, "refusal": "I cannot help with that."}
    elif answer.data is not None and request.get("tools"):
        function = {"name": request["tools"][0]["function"]["name"], "arguments": text}
        message = {
            "content": None,
            "tool_calls": [{"id": "call_1", "type": "function", "function": function}],
        }
        finish = "tool_calls"
    finish = "length" if answer.cut_off else finish
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
    head = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": request["model"]}
    return {**head, "choices": [choice]}


def _completions_stream(request, answer):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": request["model"]}
    for word in _words(answer.text, answer):
        yield {**head, "choices": [{"index": 0, "delta": {"content": word}, "finish_reason": None}]}
    yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}


def _words(text, answer):
    """A held stream stops before its last word."""
    *first, last = text.split(" ")
    yield from (f"{word} " for word in first)
    if answer.hold:
        answer.hold.wait(30)
    yield last


_WHOLE = {"/v1/messages": _anthropic, "/v1/responses": _responses, "/v1/chat/completions": _completions}
_STREAMED = {"/v1/messages": _anthropic_stream, "/v1/chat/completions": _completions_stream}


def mode_of(request):
    """How it asks for structured output, or None if it wants prose."""
    if request.get("tools"):
        return "tool"
    if '"type": "json_schema"' in json.dumps(request):
        return "native"
    return "prompted" if "additionalProperties" in json.dumps(request) else None


def _strings(value):
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
    elif isinstance(value, str):
        yield value


def block(request, tag):
    """The rows of one of its blocks of data."""
    [rows] = re.findall(rf"^<{tag}>\n(.*?)^</{tag}>", "\n".join(_strings(request)), re.DOTALL | re.MULTILINE)
    return [json.loads(row) for row in rows.splitlines()]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        self.server.requests.append({"path": path, **request})
        answer = self.server.structured if mode_of(request) else self.server.prose
        answer = self.server.intercept(request) or answer
        answer.arrived.set()
        with suppress(ConnectionError):
            if request.get("stream") and answer.status == 200 and not answer.body:
                self._stream(_STREAMED[path](request, answer))
            else:
                self._whole(_WHOLE[path](request, answer), answer)

    def _begin(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("x-should-retry", "false")
        self.end_headers()

    def _whole(self, payload, answer):
        if answer.hold:
            answer.hold.wait(30)
        if answer.status != 200:
            payload = {"type": "error", "error": {"type": "api_error", "message": answer.text}}
        self._begin(answer.status, "application/json")
        self.wfile.write(answer.body or json.dumps(payload).encode())

    def _stream(self, events):
        self._begin(200, "text/event-stream")
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if not name:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    """Gives `structured` to every request for structured output, and `prose` to every other.

    `intercept(request)` may return another Answer in their place.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "test",
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "test",
            "OLLAMA_BASE_URL": f"{url}/v1",
            "NO_PROXY": "127.0.0.1",
        }
        self.structured = self.prose = Answer()
        self.reset()

    def reset(self):
        for answer in (self.structured, self.prose):
            if answer.hold:
                answer.hold.set()
        self.requests = []
        self.intercept = lambda request: None
        self.structured = Answer({"facts": []})
        self.prose = Answer(text="Hello there.")

    def finds(self, *facts, channel="", hold=None):
        """A string is a fact in the person's very words, and so its own evidence."""
        found = [{"text": fact, "evidence": fact} if isinstance(fact, str) else fact for fact in facts]
        self.structured = Answer({"facts": found, "channel": channel}, hold=hold)
        return self.structured

    @property
    def heard(self):
        return json.dumps(self.requests, ensure_ascii=False)


def finding(text, evidence, **fields):
    return {"text": text, "evidence": evidence, **fields}


@contextmanager
def provider_server():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.reset()
            server.shutdown()
