"""How English writes numbers, units, money and dates."""

from memory_manager.search.conflicts.grammar import pairs, words


def _counted(text: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + place * step for place, word in enumerate(text.split())}


NUMBERS = (
    _counted("zero one two three four five six seven eight nine ten eleven twelve", 0)
    | _counted("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13)
    | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | _counted("once twice", 1)
)
ORDINALS = _counted("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
MAGNITUDES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "million": 1e6, "bn": 1e9, "billion": 1e9}

_DAY = 86400
_SIZES: dict[str, dict[str, float]] = {
    "duration": {
        "ms milliseconds": 0.001,
        "s sec secs second seconds": 1,
        "min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "day days": _DAY,
        "week weeks": 7 * _DAY,
        "month months": 30.4 * _DAY,
        "year years": 364.8 * _DAY,
    },
    "mass": {"mg": 1e-6, "g grams": 1e-3, "kg kilos kilograms": 1, "lb lbs": 0.4536},
    "length": {
        "mm": 1e-3,
        "cm": 0.01,
        "m metres meters": 1,
        "km": 1e3,
        "mile miles": 1609,
        "ft feet": 0.3048,
    },
    "data": {"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
    "share": {"% percent": 1},
    "": {"time times x aged": 1},
    "counter": {"時 点 人 名 席 個 个 件 円 元 歳 岁 日 月": 1},
}
# A unit's dimension, and its size in that dimension.
UNITS = {
    word: (dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for word in names.split()
}

_CODES = words(
    """
    usd eur gbp jpy chf cad aud nzd sek nok dkk pln czk huf inr cny hkd sgd krw brl mxn zar aed ils ngn kes
    thb idr myr btc
    """
)
CURRENCIES = {code: code for code in _CODES} | pairs(
    """
    $ dollar dollars > usd; € euro euros > eur; £ pound pounds sterling > gbp; ¥ yen > jpy;
    ₹ rupee rupees > inr; franc francs > chf; yuan rmb > cny; bitcoin > btc
    """
)

MONTHS = list(
    _counted("january february march april may june july august september october november december", 1)
)
# These are months only beside a day or after a preposition: "Jan" is also a person and "may" a verb.
UNSURE_MONTHS = {month[:3]: month for month in MONTHS} | pairs(
    "sept > september; march > march; april > april; june > june; august > august"
)
_RECURRING = {
    "weekday": words("monday tuesday wednesday thursday friday saturday sunday weekend weekday"),
    "daypart": words("morning afternoon evening night"),
    "season": words("spring summer autumn winter"),
}
_PERIODS = pairs(
    """
    hourly > hourly; daily nightly > daily; weekly > weekly; fortnightly biweekly > fortnightly;
    monthly > monthly; quarterly > quarterly; yearly annual annually > yearly
    """
)
# A word's part of the calendar, and its value there.
DATES = (
    {month: ("month", month) for month in MONTHS}
    | {name + s: (part, name) for part, names in _RECURRING.items() for name in names for s in ("", "s")}
    | {word: ("quarter", word) for word in words("q1 q2 q3 q4")}
    | dict.fromkeys(words("noon midday midnight"), ("time", "0:00"))
    | {word: ("period", period) for word, period in _PERIODS.items()}
)
