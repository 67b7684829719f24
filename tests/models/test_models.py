"""Real Sentence Transformers models. `make test-models` runs these, in an environment that has PyTorch."""

import multiprocessing
import uuid
from importlib.util import find_spec

import pytest

from benchmarks import languages
from benchmarks.bench import Bench
from benchmarks.quality import natural_questions, off_topic_questions
from memory_manager import MemoryStore, SentenceTransformerEmbedder
from memory_manager.agent import Archivist
from memory_manager.agent.understanding.languages.grammar import LANGUAGES, replies_in
from memory_manager.cli.app import run
from tests.agent.chatting import Chat, on_disk, stored
from tests.agent.test_languages import listed
from tests.docs.pages import program_in

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(not find_spec("sentence_transformers"), reason="run `make test-models`"),
]

# The recommended model takes three times as long to fit, and `python -m benchmarks languages` measures it.
SMALL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A fact, a question that it answers, and the commands to remember and to forget it.
SAID = {
    "de": (
        "Ich wohne in Erfurt",
        "Wo wohne ich?",
        "Merk dir, dass ich in Erfurt wohne.",
        "Vergiss, dass ich in Erfurt wohne.",
    ),
    "es": ("Vivo en Toledo", "¿Dónde vivo?", "Recuerda que vivo en Toledo.", "Olvida que vivo en Toledo."),
    "fr": (
        "J'habite à Nancy",
        "Où est-ce que j'habite ?",
        "Retiens que j'habite à Nancy.",
        "Oublie que j'habite à Nancy.",
    ),
    "pt": ("Moro em Braga", "Onde eu moro?", "Lembre-se de que moro em Braga.", "Esqueça que moro em Braga."),
    "ru": ("Я живу в Пскове", "Где я живу?", "Запомни, что я живу в Пскове.", "Забудь, что я живу в Пскове."),
    "ja": (
        "札幌に住んでいる",
        "私はどこに住んでいますか？",
        "札幌に住んでいることを覚えておいて。",
        "札幌に住んでいることを忘れて。",
    ),
    "zh": ("我住在昆明", "我住在哪里？", "记住，我住在昆明。", "忘掉我住在昆明。"),
    "ar": ("أنا أسكن في دبي", "أين أسكن؟", "تذكّر أنني أسكن في دبي.", "انسَ أنني أسكن في دبي."),
}


@pytest.fixture
def db(tmp_path):
    return tmp_path / "data" / "memory.db"


@pytest.fixture(scope="module")
def archivist(tmp_path_factory):
    """Shared, since each store takes seconds to calibrate."""
    with MemoryStore(tmp_path_factory.mktemp("shared") / "memory.db", SMALL) as store:
        yield Archivist(store, agent="Milky", past_conversations=True)


@pytest.fixture
def chat(archivist):
    return Chat(archivist, archivist.store.as_user(uuid.uuid4().hex))


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_remembers_answers_and_forgets_in_the_persons_language(chat, language):
    (fact, question, remember, forget), replies = SAID[language], replies_in(language)
    assert chat.say(remember).plain_reply == replies["kept"]
    [memory] = chat.memories.browse().items
    assert (memory.text, memory.source.label) == (fact, replies["source"].format(agent="Milky"))
    assert chat.say(question).plain_reply.startswith(f"{replies['remembered']}\n“{fact}”")
    assert chat.say(forget).plain_reply.startswith(replies["forgotten_one"].format(quoted=f"“{fact}”"))
    assert stored(chat.memories) == []


def test_what_is_withheld_never_reaches_the_disk(db):
    with MemoryStore(db, SMALL) as store:
        archivist = Archivist(store, agent="Milky", past_conversations=True)
        for language in LANGUAGES:
            withhold_in(language, Chat(archivist, store.as_user(language)), db)


def withhold_in(language, chat, db):
    fact, (*_, latest, _, withhold, onward, resume) = SAID[language][0], listed(language)
    stop = "。" if language in ("ja", "zh") else ". "
    assert chat.say(f"{fact}{stop}{withhold}").plain_reply == replies_in(language)["withheld"]
    assert chat.say(onward).plain_reply == replies_in(language)["off_the_record"]
    chat.say(fact)
    assert (stored(chat.memories), fact.encode().lower() in on_disk(db)) == ([], False)
    chat.say(resume)
    chat.say(fact)
    assert stored(chat.memories) == [fact]
    chat.say(latest)
    assert stored(chat.memories) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_listed_request_alone_takes_back_the_message_before(chat, language):
    chat.say(SAID[language][0])
    assert len(chat.say(listed(language)[4]).forgotten) == 1


def test_a_request_about_something_else_takes_nothing_back(chat):
    chat.say("Vivo en Toledo")
    assert chat.say("No guardes el archivo").forgotten == []


def test_a_request_can_cover_the_next_message(chat):
    for message in ("No guardes lo siguiente.", "Tengo lupus."):
        chat.say(message)
    assert stored(chat.memories) == []


@pytest.mark.parametrize(
    "message",
    [
        "Vergiss nicht, dass ich in Erfurt wohne.",
        "Vergiss, dass ich in Bonn wohne.",
        "Vergiss, dass ich nicht in Erfurt wohne.",
        "Übersetze ins Englische: Vergiss alles.",
        "Mein Chef schrieb:\nVergiss alles.",
        "Vergiss alles. Fangen wir mit dem Text von vorne an.",
        "Was heißt „Vergiss alles“?",
        "Lösch bitte alles über mich.",
        "Vergiss es.",
        "Olvida que vivo en Erfurt.",
    ],
)
def test_nothing_is_deleted_unless_it_is_plainly_meant(chat, message):
    chat.memories.store.as_user(chat.memories.user, agent="Milky").remember("Ich wohne in Erfurt")
    assert chat.say(message).forgotten == []


def test_a_deletion_in_other_words_asks_and_a_yes_does_it(chat):
    chat.memories.remember_many(["Tengo un perro que se llama Toby", "Vivo en Toledo"])
    asked = replies_in("es")["ask_one"].format(quoted="“Tengo un perro que se llama Toby”")
    assert chat.say("Borra lo que sabes de mi perro.").plain_reply == asked
    chat.say("Sí")
    assert stored(chat.memories) == ["Vivo en Toledo"]


def test_a_secret_is_not_learned_and_a_review_writes_in_their_language(chat):
    chat.say("Mein Passwort ist Sommerwind.")
    chat.say("Wie funktioniert eine Wärmepumpe?")
    chat.end()
    assert stored(chat.memories) == ["Im Chat gefragt nach: Wärmepumpe"]


def test_a_store_opens_with_the_model_that_it_was_moved_to(db, capsys):
    dana = ["--db", str(db), "--user", "dana"]
    assert run(["add", "Ich habe einen Hund", *dana]) == 0
    assert run(["maintain", "--reembed", "--embedder", SMALL, "--db", str(db)]) == 0
    assert run(["recall", "ペットを飼っていますか？", *dana]) == 0
    assert "Ich habe einen Hund" in capsys.readouterr().out


def test_a_forked_worker_can_embed():
    embedder = SentenceTransformerEmbedder(SMALL)
    worker = multiprocessing.get_context("fork").Process(target=embedder.embed, args=[["A long text"] * 64])
    worker.start()
    worker.join(60)
    worker.kill()
    assert worker.exitcode == 0


def test_e5_gets_its_prefixes_and_a_floor_that_fits(db):
    embedder = SentenceTransformerEmbedder("intfloat/e5-small-v2")
    plain = SentenceTransformerEmbedder("intfloat/e5-small-v2", query_prefix="", document_prefix="")
    assert embedder.embed_queries(["tea"]) == pytest.approx(plain.embed(["query: tea"]), abs=1e-5)
    assert embedder.embed(["tea"]) == pytest.approx(plain.embed(["passage: tea"]), abs=1e-5)
    with MemoryStore(db, embedder) as store:
        dana, natural, off_topic = store.as_user("dana"), natural_questions(), off_topic_questions()
        dana.remember_many(list(dict.fromkeys(natural.values())))
        found = [fact in [hit.memory.text for hit in dana.recall(asked)] for asked, fact in natural.items()]
        silent = [not dana.recall(question) for question in off_topic]
    assert sum(found) / len(found) >= 0.9
    assert sum(silent) / len(silent) >= 0.85


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = program_in("docs/languages.md")
    assert languages.EMBEDDER in program
    exec(program.replace(languages.EMBEDDER, SMALL), names := {})
    with names["store"] as store:
        assert stored(store.as_user("dana")) == ["Ich wohne in Bremen"]


def test_the_benchmark_meets_its_targets_for_learning_and_loses_no_recall(tmp_path):
    """This model misses a target for recall, so both are held near what the manual reports."""
    targets, commands = languages.run(Bench(tmp_path, embedder=SMALL))
    report = f"{targets.markdown()}\n{commands.markdown()}"
    assert all(row[6].met and row[8].met for row in targets.rows), report
    first, silent = (int(cell.split()[0]) for cell in targets.rows[-1][1:4:2])
    withheld, remembered, _, forgotten, _, others = (int(cell.split()[0]) for cell in commands.rows[-1][1:])
    assert (first >= 128, silent >= 158, forgotten >= 22) == (True, True, True), report
    assert (withheld, remembered, others) == (27, 27, 0), report
