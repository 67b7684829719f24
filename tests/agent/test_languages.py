"""What other languages need that takes no model. tests/models has whole conversations in them."""

import re

import pytest

from benchmarks.languages import cases
from memory_manager.agent.understanding.examples import english_texts
from memory_manager.agent.understanding.languages.grammar import LANGUAGES, grammar_of, replies_in
from memory_manager.agent.understanding.languages.identify import language_of
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.domain.conversations import ASKED_ABOUT_IN
from memory_manager.domain.mentions import Mentions, raises_topic
from tests.docs.pages import ROOT


def listed(language):
    """The manual's row of commands."""
    page = (ROOT / "docs/languages.md").read_text(encoding="utf-8")
    rows = re.findall(rf"^\| `{language}` \| (.*) \|$", page, re.MULTILINE)
    return [cell.replace("…", "X Z") for row in rows for cell in row.split(" | ")]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_manuals_commands_are_the_grammars(language):
    grammar = grammar_of(language)
    remember, forget, latest, everything, withhold, onward, resume = map(grammar.bare, listed(language))
    assert "X Z" in grammar.fact_in(remember)
    assert "X Z" in grammar.subject_in(forget)
    assert grammar.latest.fullmatch(latest)
    assert grammar.everything.fullmatch(everything)
    assert [bool(grammar.withhold.search(one)) for one in (withhold, onward, remember, resume)] == [
        1,
        1,
        0,
        0,
    ]
    assert [bool(grammar.onward.search(one)) for one in (withhold, onward)] == [False, True]
    assert grammar.resume.search(resume)
    assert resume in replies_in(language)["off_the_record"]
    assert everything in replies_in(language)["everything_unsure"]


def test_every_language_has_every_line_with_the_same_blanks():
    def blanks(language):
        return {key: sorted(re.findall(r"{\w*}", text)) for key, text in replies_in(language).items()}

    source = "".join(path.read_text("utf-8") for path in (ROOT / "memory_manager/agent").rglob("*.py"))
    assert set(re.findall(r'(?:\bline|_listing)\(\s*"(\w+)"', source)) <= blanks("de").keys()
    assert all(blanks(language) == blanks("de") for language in LANGUAGES)
    assert ASKED_ABOUT_IN.keys() == {"en", *LANGUAGES}


def test_a_language_is_told_and_english_stays_english():
    told = [language_of(case["text"]) == name for name, some in cases("tuning").items() for case in some]
    english = [language_of(text) == "en" for text in english_texts()[1::12]]
    assert (sum(told) / len(told) > 0.97, sum(english) / len(english) > 0.99) == (True, True)
    others = ("Ho due gatti e sono di Roma", "Ik heb een hond", "Я живу у Києві", "저는 서울에 살아요")
    assert set(map(language_of, others)).isdisjoint(LANGUAGES)
    assert [language_of(text) for text in ("What does 寿司 mean?", "我用PostgreSQL和Redis")] == ["en", "zh"]


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Mein Passwort ist Sommerwind", True),
        ("Mi contraseña del banco es gato", True),
        ("Мой пароль — ромашка", True),
        ("暗証番号は4821です", True),
        ("我的密码是abc", True),
        ("كلمة المرور هي قمر", True),
        ("Wie ändere ich mein Passwort?", False),
        ("パスワードはどう変えますか？", False),
    ],
)
def test_a_secret_is_known_in_other_languages(text, secret):
    assert looks_secret(text) == secret


def test_erasure_finds_a_topic_note_in_a_script_without_spaces():
    note = f"{ASKED_ABOUT_IN['zh']}糖尿病"
    assert raises_topic("怎么治疗糖尿病？", note)
    assert (Mentions(["我有糖尿病"]).raise_topic(note), Mentions(["我有哮喘"]).raise_topic(note)) == (
        True,
        False,
    )
