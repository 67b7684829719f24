"""What a JSON key or a column name means, and the entry that one record or row makes."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from memory_manager.domain.normal_forms import normal_form
from memory_manager.transfer.dates import means_no_date
from memory_manager.transfer.entries import Entry
from memory_manager.transfer.report import Skip

# In each list the earlier name wins.
_NAMES = {
    "text": "text memory memorytext content memorycontent fact facts memories observation statement value "
    "note notes entry body description erinnerung erinnerungen inhalt notiz texte souvenir texto memoria "
    "テキスト 内容 記憶 メモ 本文 النص نص الذكرى",
    "category": "category categories categoryname topic group section tag tags kategorie thema "
    "categorie categoria カテゴリ カテゴリー 分類 الفئة",
    "source": "source sourcelabel sourcename origin app appname quelle fuente ソース 出典 المصدر",
    "url": "sourceurl url link",
    "learned": "learnedat learned createdat created date datecreated createddate createdon creationdate "
    "createdtime createtime dateadded added addedon addedat datesaved saved savedat timestamp datetime when "
    "datum erstellt erstelltam fecha 日付 作成日 التاريخ datelearned learnedon savedon recordedat recorded "
    "updatedat updated updatedon lastupdated modified modifiedat lastmodified datemodified lasteditedtime",
    "expires": "expiresat expires expiry expirydate expiration expirationdate expireson expiredate expire "
    "expiredat expirationtime validuntil validto validthrough until ablauf ablaufdatum gultigbis "
    "caducidad 有効期限 期限 الانتهاء",
    "person": "userid user username owner ownerid ownername useremail personid customerid accountid "
    "memberid person email emailaddress benutzer nutzer utilisateur usuario ユーザー المستخدم",
    "name": "fullname name displayname personname member membername employee employeename teammate who "
    "firstname vorname nom nombre 名前 氏名 الاسم",
    "surname": "lastname surname familyname nachname",
    "only_agent": "onlyagent",
    "only_channel": "onlychannel",
    "only_conversation": "onlyconversation",
    "limited": "agentid runid sessionid threadid conversationid",
    "pinned": "pinned ispinned",
    "state": "lifecyclestate state status event zustand statut etat estado 状態 ステータス الحالة",
    "deleted": "deleted isdeleted deletedat deletedon datedeleted removed isremoved removedat trashed "
    "forgotten isforgotten "
    "geloscht supprime eliminado 削除 削除済み محذوف",
    "replaced": "replacedby supersededby superseded issuperseded supersededat replaced replacedat invalidat",
    "inactive": "archived isarchived archivedat archiviert archivado",
    "expired": "expired isexpired",
    "active": "active isactive enabled isenabled islatest iscurrent aktiv actif activo",
}
_MEANINGS = {
    unicodedata.normalize("NFKD", name): (meaning, rank)
    for meaning, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_STATES: dict[str, Skip] = {
    **dict.fromkeys(
        ["deleted", "delete", "removed", "erased", "retracted", "pruned", "forgotten"], "deleted"
    ),
    **dict.fromkeys(["superseded", "replaced", "merged", "outdated"], "replaced"),
    **dict.fromkeys(["archived", "paused", "inactive", "disabled"], "inactive"),
    **dict.fromkeys(["geloscht", "supprime", "eliminado", "borrado", "削除", "削除済み", "محذوف"], "deleted"),
    **dict.fromkeys(["ersetzt", "veraltet", "remplace", "reemplazado"], "replaced"),
    **dict.fromkeys(["archiviert", "inaktiv", "archive", "inactif", "archivado", "inactivo"], "inactive"),
    **dict.fromkeys(["expired", "abgelaufen", "expire", "caducado", "期限切れ"], "expired"),
}
_NO = {
    *("false", "no", "n", "f", "0", "0.0", "off", "unchecked", "☐", "[ ]"),
    *("nein", "falsch", "non", "faux", "falso", "いいえ", "لا"),
}
SIDE_NOTES = {"note", "notes", "description"}
"""Names for the text that are as often a remark beside it."""
_FROM_METADATA = (
    "category",
    "source",
    "url",
    "learned",
    "expires",
    "deleted",
    "replaced",
    "inactive",
    "limited",
)
_STANDS_FOR_AN_OBJECT = ("$date", "$oid", "user_id", "name", "id", "_id", "username", "email")
# How pandas writes a list into a cell.
_PRINTED_LIST = re.compile(r"""\[(?:(['"])(.*?)\1(?:,.*)?)?\]""")
_ODD = re.compile("\r\n?|[\0\xa0\u202f\ufeff\ud800-\udfff]")
_TIDIED = {"\r\n": "\n", "\r": "\n", "\0": "", "\ufeff": "", "\xa0": " ", "\u202f": " "}


def tidy(value: object) -> str:
    """A value as text, without what saving and copying add to it."""
    if value is None or isinstance(value, dict | list):
        return ""
    text = _ODD.sub(lambda odd: _TIDIED.get(odd[0], "\ufffd"), str(value))
    return normal_form("NFC", text).strip()


@lru_cache(maxsize=1024)
def keyword(name: str) -> str:
    """A key, column name or state without its case, accents, punctuation and bracketed remark."""
    plain = unicodedata.normalize("NFKD", name[:100]).casefold().partition("(")[0]
    return re.sub(r"[^\w\u3099\u309a]|_", "", plain)


def meaning_of(name: str) -> str | None:
    """None also for "Name" and its like, which head too many other things to show that a row is a header."""
    meaning = _MEANINGS.get(keyword(name), (None,))[0]
    return None if meaning in ("name", "surname", "limited") else meaning


def says_yes(flag: str) -> bool:
    return bool(flag) and flag.casefold() not in _NO and not means_no_date(flag)


def skip_for(state: str) -> Skip | None:
    return _STATES.get(keyword(state))


@lru_cache(maxsize=256)
def _by_meaning(names: tuple[str, ...]) -> dict[str, list[str]]:
    known = sorted((_MEANINGS[keyword(name)], name) for name in names if keyword(name) in _MEANINGS)
    grouped: dict[str, list[str]] = {}
    for (meaning, _), name in known:
        grouped.setdefault(meaning, []).append(name)
    # A row whose text is blank must not take its "notes" instead.
    return {meaning: found[:1] if meaning == "text" else found for meaning, found in grouped.items()}


def has_text(record: Mapping[str, Any]) -> bool:
    return any(isinstance(record[name], str) for name in _by_meaning(tuple(record)).get("text", ()))


def entry_of(row: int, record: Mapping[str, Any], clean: Callable[[object], str] = tidy) -> Entry:
    found = _values(record, clean)
    if isinstance(metadata := record.get("metadata"), dict):
        extra = _values(metadata, clean)
        found = {key: extra[key] for key in _FROM_METADATA if key in extra} | found
        # Not any name for a person: in metadata, "person" or "email" is often whom the fact is about.
        if owner := clean(metadata.get("user_id")):
            found.setdefault("person", owner)
    if listed := _PRINTED_LIST.fullmatch(found.get("category", "")[:1000]):
        found["category"] = listed[2] or ""
    if isinstance(source := record.get("source"), dict):
        parts = {"source": source.get("label"), "url": source.get("url"), "learned": source.get("at")}
        found |= {meaning: clean(value) for meaning, value in parts.items() if value}
    return Entry(
        row,
        found.get("text", ""),
        category=found.get("category", ""),
        source=found.get("source", ""),
        url=found.get("url", ""),
        learned=found.get("learned", ""),
        expires=found.get("expires", ""),
        person=found.get("person", ""),
        name=" ".join(filter(None, (found.get("name"), found.get("surname")))),
        only_agent=found.get("only_agent", ""),
        only_channel=found.get("only_channel", ""),
        only_conversation=found.get("only_conversation", ""),
        pinned=found.get("pinned", ""),
        limited="limited" in found,
        skip=_why_not_live(found),
    )


def _values(record: Mapping[str, Any], clean: Callable[[object], str]) -> dict[str, str]:
    found = {}
    for meaning, names in _by_meaning(tuple(record)).items():
        for name in names:
            value = record[name]
            if isinstance(value, list) and meaning != "text":
                value = value[0] if value else None
            if isinstance(value, dict) and meaning != "text":
                value = next(filter(None, map(value.get, _STANDS_FOR_AN_OBJECT)), None)
            if text := clean(value):
                found[meaning] = text
                break
    return found


def _why_not_live(found: Mapping[str, str]) -> Skip | None:
    state = keyword(found.get("state", ""))
    if skip := skip_for(state):
        return skip
    # A row that was archived and brought back keeps the date on which it was archived.
    flags: tuple[Skip, ...] = ("replaced", "expired")
    if state != "active":
        flags = ("deleted", *flags, "inactive")
    for flag in flags:
        if says_yes(found.get(flag, "")):
            return flag
    return "inactive" if found.get("active", "").casefold() in _NO else None
