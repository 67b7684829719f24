"""Files whose memories are grouped: by person, by topic or by state."""

import json

import pytest

from memory_manager.transfer import ImportQuestion
from tests.transfer.files import noon, reading, skipped, texts

TEA, NUTS = "Likes tea", "Allergic to nuts"
PERHAPS_PEOPLE = {
    "keys": {"Dana": [TEA], "Sam": [NUTS]},
    "keys in an envelope": {"version": 1, "memories": {"Dana": [{"text": TEA}], "Sam": [{"text": NUTS}]}},
    "an envelope under each key": {"Dana": {"results": [{"memory": TEA}]}, "Sam": {"facts": [NUTS]}},
    "named envelopes": [{"name": "Dana", "memories": [TEA]}, {"name": "Sam", "memories": [NUTS]}],
}
PEOPLE = {
    "users": {"users": [{"name": "Dana", "memories": [TEA]}, {"name": "Sam", "memories": [NUTS]}]},
    "users by key": {"users": {"Dana": [TEA], "Sam": [NUTS]}},
    "envelopes": [{"username": "Dana", "facts": [TEA]}, {"username": "Sam", "facts": [NUTS]}],
    "objects": [{"text": TEA, "user": {"email": "Dana"}}, {"text": NUTS, "user": {"email": "Sam"}}],
}


def filed(content, **answers):
    return [(item.text, item.category) for item in reading(content, **answers).items]


def choices(content, **answers):
    with pytest.raises(ImportQuestion) as asked:
        reading(content, **answers)
    assert asked.value.option == "person"
    return list(asked.value.choices)


@pytest.mark.parametrize("kind", PERHAPS_PEOPLE)
def test_groups_that_may_be_people_are_asked_about(kind):
    content = json.dumps(PERHAPS_PEOPLE[kind])
    assert choices(content) == ["*", "Dana", "Sam"]
    assert filed(content, person="Sam") == [(NUTS, "General")]
    assert filed(content, person="*") == [(TEA, "Dana"), (NUTS, "Sam")]


@pytest.mark.parametrize("kind", PEOPLE)
def test_those_who_are_surely_people_cannot_all_be_taken(kind):
    content = json.dumps(PEOPLE[kind])
    assert choices(content) == choices(content, person="*") == ["Dana", "Sam"]
    assert filed(content, person="Dana") == [(TEA, "General")]


@pytest.mark.parametrize(
    "content",
    [
        f"Name,Memory\nDana Ortiz,{TEA}\nSam Lee,{NUTS}",
        f"First name;Last name;Memory\nDana;Ortiz;{TEA}\nSam;Lee;{NUTS}",
        json.dumps({"dump": [{"member": "Dana Ortiz", "text": TEA}, {"member": "Sam Lee", "text": NUTS}]}),
    ],
)
def test_a_column_of_names_is_asked_about(content):
    assert choices(content) == ["*", "Dana Ortiz", "Sam Lee"]
    assert texts(content, person="Dana Ortiz") == [TEA]
    assert texts(content, person="*") == [f"Dana Ortiz: {TEA}", f"Sam Lee: {NUTS}"]


@pytest.mark.parametrize(
    "names", [("Favourite drink", "Food allergy"), ("a_drink", "a_food"), ("Dana", "Dana")]
)
def test_titles_or_one_name_need_no_question(names):
    assert texts(f"Name,Memory\n{names[0]},{TEA}\n{names[1]},{NUTS}") == [TEA, NUTS]


@pytest.mark.parametrize(
    "value",
    [
        {"Food": [TEA], "Health": [NUTS], "deleted_memories": ["Gone"]},
        {"dana": {"Food": [TEA], "Health": [NUTS], "Archived": ["Gone"]}},
        [
            {"category": "Food", "items": [TEA]},
            {"category": "Health", "items": [NUTS]},
            {"category": "Old", "deleted": True, "items": ["Gone"]},
        ],
        {"m1": {"text": TEA, "topic": "Food"}, "m2": {"text": NUTS, "topic": "Health"}},
        {"note": "My export", "results": [{"text": TEA, "topic": "Food"}, {"text": NUTS, "topic": "Health"}]},
        {
            "deleted": 4,
            "memories": [{"text": TEA, "tag": "Food"}],
            "facts": [{"text": NUTS, "tag": "Health"}],
        },
        {"range": "A1:B3", "values": [["Memory", "Category"], [TEA, "Food"], [NUTS, "Health"]]},
        {"text": {"0": TEA, "1": NUTS}, "category": {"0": "Food", "1": "Health"}},
        {"memory": [TEA, NUTS], "category": ["Food", "Health"]},
        {"columns": ["text", "category"], "index": [0, 1], "data": [[TEA, "Food"], [NUTS, "Health"]]},
    ],
)
def test_json_reads_the_same_however_it_is_arranged(value):
    assert filed(json.dumps(value)) == [(TEA, "Food"), (NUTS, "Health")]


def test_a_labelled_value_keeps_its_label():
    assert texts('{"memories": {"city": "Lisbon"}}') == ["city: Lisbon"]


def test_a_rows_own_history_is_not_more_rows():
    content = json.dumps([{"text": TEA}, {"id": 2, "deleted": True, "history": [{"text": "Gone"}]}])
    assert texts(content) == [TEA]


def test_other_marks_of_what_is_not_live():
    records = [
        {"id": 1, "text": "Works from Berlin"},
        {"id": 2, "text": TEA, "supersedes": [1], "metadata": {"created_at": "2026-03-04"}},
        {"text": "A", "metadata": {"deleted": True}},
        {"text": "B", "is_latest": False},
        {"text": "C", "valid_to": "2020-01-01"},
    ]
    content = json.dumps(records)
    assert [(item.text, item.source.at) for item in reading(content).items] == [(TEA, noon(2026, 3, 4))]
    assert skipped(content) == [(1, "replaced"), (3, "deleted"), (4, "inactive"), (5, "expired")]
