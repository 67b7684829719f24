import json
import pickle
import re
from pathlib import Path

import pytest
from reflex_base.utils.format import json_dumps

import memory_manager_ui
from memory_manager_ui import Labels
from memory_manager_ui.labels import catalog, placeholders

PACKAGE = Path(memory_manager_ui.__file__).parent
ENGLISH = catalog("en")
TRANSLATIONS = ["de", "ja", "ar"]


def sent(labels: Labels) -> dict:
    return json.loads(json_dumps(labels))


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_has_every_label_and_drops_no_name(language):
    translated = catalog(language)
    assert translated.keys() == ENGLISH.keys()
    for key, message in translated.items():
        assert placeholders(message) - {"count"} == placeholders(ENGLISH[key]) - {"count"}, key
    Labels(**translated)


@pytest.mark.parametrize(
    ("language", "forms"), [("de", {"one", "other"}), ("ar", {"one", "two", "few", "many", "other"})]
)
def test_a_label_that_changes_with_its_count_has_the_languages_plural_forms(language, forms):
    for key, message in catalog(language).items():
        if not isinstance(message, str) and "one" in message:
            assert forms <= message.keys(), key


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
        (lambda: Labels.for_locale("fr"), "Choose from ar, de, en, ja"),
        (lambda: Labels.for_locale("../en"), "not a locale"),
    ],
)
def test_a_mistaken_label_is_refused_with_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
