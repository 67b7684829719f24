import json
import pickle
import re
from pathlib import Path

import pytest
from reflex_base.utils.format import json_dumps

import memory_manager_ui
from memory_manager.demo.language import LANGUAGES
from memory_manager_ui import Labels
from memory_manager_ui.labels import Message, catalog, placeholders

PACKAGE = Path(memory_manager_ui.__file__).parent
ENGLISH = catalog("en")
PLURAL_FORMS = {
    "ar": {"one", "two", "few", "many", "other"},
    "de": {"one", "other"},
    "es": {"one", "many", "other"},
    "fr": {"one", "many", "other"},
    "ja": {"other"},
    "pt": {"one", "many", "other"},
    "ru": {"one", "few", "many", "other"},
    "zh": {"other"},
}
TRANSLATIONS = list(PLURAL_FORMS)


def sent(labels: Labels) -> dict:
    return json.loads(json_dumps(labels))


def forms_of(message: Message) -> dict[str, str]:
    return {"other": message} if isinstance(message, str) else dict(message)


def test_these_tests_and_the_demos_switch_cover_every_shipped_language():
    assert {path.stem for path in PACKAGE.rglob("locales/*.json")} == {"en", *TRANSLATIONS} == set(LANGUAGES)


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_has_every_label_and_drops_no_name(language):
    translated = catalog(language)
    assert translated.keys() == ENGLISH.keys()
    for key, message in translated.items():
        assert placeholders(message) - {"count"} == placeholders(ENGLISH[key]) - {"count"}, key
    Labels(**translated)


@pytest.mark.parametrize(("language", "forms"), PLURAL_FORMS.items())
def test_a_label_that_changes_with_its_count_has_the_languages_plural_forms(language, forms):
    for key, message in catalog(language).items():
        if not isinstance(message, str) and "one" in message:
            assert forms <= message.keys(), key


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_has_each_form_that_is_not_a_plural_with_its_names(language):
    for key, message in catalog(language).items():
        for form, english in forms_of(ENGLISH[key]).items():
            if form not in ("one", "=2"):
                translated = forms_of(message).get(form)
                assert translated, (key, form)
                assert placeholders(translated) - {"count"} == placeholders(english) - {"count"}, (key, form)


@pytest.mark.parametrize("language", ["fr", "pt", "ru"])
def test_the_number_is_shown_where_the_form_for_one_also_serves_0_or_21(language):
    for key, message in catalog(language).items():
        assert len({"{count}" in text for form, text in forms_of(message).items() if form != "=0"}) == 1, key


@pytest.mark.parametrize(
    ("language", "mistake"),
    [
        ("es", r"^[^¿]*\?|[“”]"),
        ("fr", r"[^\u202f][?!;]|[^\u00a0][:»%]|«[^\u00a0]|[“”]"),
        ("pt", r"\s[?!:;]|[«»]"),
        ("ru", r"\s[?!:;]|[“”]| [-—] "),
        ("zh", r"[,?!:;()«»]|\.$"),
    ],
    ids=["es", "fr", "pt", "ru", "zh"],
)
def test_a_translation_keeps_its_languages_punctuation(language, mistake):
    sentences = [text for message in catalog(language).values() for text in forms_of(message).values()]
    assert [text for text in sentences if re.search(rf"{mistake}|['\"]|\.\.\.", text)] == []


def test_a_region_gets_its_language_but_traditional_chinese_does_not_get_simplified():
    titles = {"pt-BR": "Memória", "es-419": "Memoria", "zh-CN": "记忆", "zh-Hans-HK": "记忆"}
    assert {locale: Labels.for_locale(locale)["title"] for locale in titles} == titles
    for locale in ("zh-TW", "zh_hk", "zh-Hant", "zh-Hant-CN"):
        assert Labels.for_locale(locale, title="記憶")["undo"] == "Undo"


def test_every_label_that_a_script_names_exists():
    scripts = "\n".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.js"))
    named = set(re.findall(r'\blabel\(\s*"(\w+)"', scripts))
    assert len(named) > 20
    assert named <= ENGLISH.keys()


def test_overrides_replace_only_what_they_name():
    labels = Labels.for_locale("de_AT", title="Milky")
    assert (labels["title"], labels["undo"], labels.locale) == ("Milky", "Rückgängig", "de-AT")
    assert sent(Labels(title="Milky")) == {"messages": {"title": "Milky"}}
    assert sent(pickle.loads(pickle.dumps(labels))) == sent(labels)


def test_a_language_of_ones_own_gets_its_direction_and_english_for_the_rest():
    hebrew = Labels.for_locale("he", title="זיכרון")
    assert (sent(hebrew)["direction"], hebrew["undo"]) == ("rtl", "Undo")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Labels(titel="x"), "Did you mean 'title'"),
        (lambda: Labels(count="{n} things"), r"no placeholder \{n\}. It has: count"),
        (lambda: Labels(count={"one": "A thing"}), "'other' form"),
        (lambda: Labels(title=None), "must be a string"),
        (lambda: Labels.for_locale("it"), "Choose from ar, de, en, es, fr, ja, pt, ru, zh"),
        (lambda: Labels.for_locale("../en"), "not a locale"),
    ],
)
def test_a_mistaken_label_is_refused_with_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
