"""English clauses that state a fact, for when the embedder cannot tell. They miss sooner than guess."""

import re
from typing import Any

from memory_manager.search.words import STOP_WORDS

_I_AM = r"(?:i am|i'?m)(?: not| now| currently| also| still| originally)?"
_WE_ARE = r"we(?: are|'re)(?: now| currently)?"
_I_HAVE = r"i(?: have|'ve got| have got)"
_HABIT = (
    r"(?: (?:really|usually|always|never|mostly|much|generally|now|also|just|recently|currently|no longer"
    r"|don'?t|do not|can'?t|cannot))*"
)
_SOMETHING = (
    r" (?!(?:it|that|them|you|your|how|what|when|where|why|option|both|either|neither|any|all|none|one|help"
    r"|again|too|up|hope|fear|hearing|knowing|an? (?:word|way)|to (?:ask|say|tell|let|hear|see|know)"
    r"|the (?:first|second|last|idea|way|\w+ one)|\d+ (?:minutes|hours))\b|\w[.!]*$)\S"
)
# "I love the new version" is about the reply. "I love the Beatles" is about the person.
_A_TASTE = rf"(?! the (?-i:[a-z])){_SOMETHING}"
_NAME = r"(?-i:[A-Z])[\w'-]*"
_MOOD = (
    r"(?!(?:ok|okay|sorry|done|back|here|fine|good|ready|lost|stuck|confused|tired|not|so|sure|very|really"
    r"|angry|furious|happy|bored|out|in|off|later|tomorrow|maybe|crazy|\w{3,}ing(?-i:(?<=G)))\b)"
)
_A_NAME_OR_NUMBER = (
    r" (?:(?:now|in|on|at|called|named|about|due|due on) )?"
    r"(?!.*\b(?:late|broken|minutes)\b)[$£€]?(?-i:[A-Z0-9])"
)
_REPLY_STYLE = (
    r"(?=.*\b(?:responses?|repl(?:y|ies)|answers|explanations|bullet points|tone|emojis?|jargon|markdown)\b)"
)
_PASSING = (
    "question|problem|issue|point|guess|concern|thought|bad|mistake|answer|last|previous|first|error"
    "|thing|output|result|code|test|build|app|screen|file|function|query|script|input|page|total|link|value"
    "|variable|line|above|following|weather|time|date|correct|right|best|only|other|default|status"
)
_LASTING_NOUN = rf"(?!(?:{_PASSING})s?\b)[\w'-]+"
_KIN = (
    r"(?:wife|husband|partner|spouse|(?:girl|boy)friend|fianc[ée]e?|son|daughter|kid|child|children|baby"
    r"|mother|father|mum|mom|dad|parent|brother|sister|grand\w+|dog|cat|pet|boss|manager)s?"
)
_PROFILE = (
    r"name|nickname|surname|pronouns|birthday|time ?zone|job|job title|role|profession|home ?town|hobby"
    r"|hobbies|(?:native|first) language|diet|goal|major"
)
_PROJECT_NOUN = (
    r"name|codename|deadline|budget|launch|release|due date|launch date|venue|wedding|client|customer"
    r"|contract|renewal|office|team|company|project|villain|hero|protagonist|narrator|story|novel"
)
_CONDITION = (
    r"vegetarian|vegan|pescatarian|diabetic|co?eliac|colou?r[ -]?blind|retired|\w+[ -]intolerant|dyslexic"
    r"|(?:left|right)[ -]handed|deaf|pregnant|married|self[ -]employed|gluten[ -]free|teetotal|autistic"
)
_DIAGNOSIS = r"(?:type \w+ )?diabetes|asthma|adhd|dyslexia|epilepsy|arthritis|high blood pressure"
_COUNT = r"(?:an?|one|two|three|four|five|\d+)"
_NO_ROLE = r"(?!(?:bit|little|lot|tad|idiot|fool|mess|robot|bot|human|step|moron|(?:\w+ )?fan)\b)"
_DOES = (
    r"live in|moved to|grew up in|was born|work (?:remotely|from|at|as|for|in)|speak|own|eat|drink|use"
    r"|study|drive(?= an? )|play(?! (?:with|around)\b)|go by(?= (?-i:[A-Z]))"
)
_A_HABIT_OF_THEIRS = r"(?:works|lives|plays|studies|speaks|teaches|loves|likes|hates|prefers)"

# The first that matches decides.
_SHAPES: tuple[tuple[str, dict[str, Any]], ...] = (
    (
        rf"{_REPLY_STYLE}i(?:'d(?= prefer))?{_HABIT} (?:prefer|like|hate|dislike){_A_TASTE}",
        {"category": "Preferences", "scope": "account"},
    ),
    (
        r"(?:always|never) (?:answer|reply|respond|write|use|call me) \S"
        r"|from now on,?(?: please)? (?:answer|reply|respond|write|use|call me|be|keep|don'?t|do not) \S"
        r"|keep (?:your )?(?:answers|replies|responses) \S"
        rf"|{_REPLY_STYLE}(?:don'?t use|do not use|stop using) \S",
        {"category": "Preferences"},
    ),
    (
        rf"i{_HABIT} (?:prefer|like|love|enjoy|hate|dislike){_A_TASTE}"
        rf"|{_I_AM} an? (?:big |huge )?fan of{_A_TASTE}",
        {"category": "Preferences"},
    ),
    (
        rf"(?:{_I_AM}|{_WE_ARE}|(?:i|we)(?:'ve| have) been) "
        r"(?:working on|looking for(?! the\b)|planning|preparing|training for|getting married|new to"
        rf"|writing|building|learning|studying|hiring|focusing on|travell?ing to|moving to|visiting)"
        rf"{_SOMETHING}",
        {"category": "Projects", "scope": "channel", "lifetime": "short"},
    ),
    (
        rf"(?:my name(?: is|'s)|(?:you can )?call me|{_I_AM}) {_MOOD}{_NAME}(?: {_NAME})*(?:[.!]?$|, an? )"
        r"|my e-?mail(?: address)? is \S+@"
        rf"|my (?:{_KIN}'s )?(?:{_PROFILE})(?: is| are|'s) {_MOOD}(?!\w+ing\b)\S"
        rf"|my {_KIN}(?: {_NAME})? (?:{_A_HABIT_OF_THEIRS}{_SOMETHING}"
        rf"|(?:is|are) (?:an? {_NO_ROLE}\S|allergic to |(?:called|named) |(?:{_CONDITION})\b))"
        rf"|{_I_AM} (?:allergic to|interested in|based in|living in|from|responsible for){_SOMETHING}"
        rf"|(?:{_I_AM}|i(?:'ve| have) been) an? {_NO_ROLE}\S"
        rf"|{_I_AM} (?:(?:{_CONDITION}|\d+ years old)\b|[1-9]\d[.!]?$|on the \w+ (?:plan|tier)\b)"
        rf"|i{_HABIT} (?:run an? (?:\w+ )?(?:business|company|shop|bakery|team|agency|studio)\b|teach\b)"
        rf"|{_I_HAVE} (?:an? (?:[\w-]+ ){{1,2}}(?:allergy|intolerance)|{_DIAGNOSIS})\b"
        rf"|{_I_HAVE} {_COUNT} (?:[\w-]+ ){{0,3}}?{_KIN}\b"
        rf"|(?:i{_HABIT} (?:{_DOES})|i(?:'ve| have) (?:lived in|worked (?:at|as|for))){_SOMETHING}"
        rf"|my {_LASTING_NOUN}(?: {_LASTING_NOUN}){{0,2}} (?:is|are){_A_NAME_OR_NUMBER}"
        r"|my favou?rite [\w -]+ (?:is|are) \S",
        {"category": "About you"},
    ),
    (
        rf"our {_LASTING_NOUN}(?: [\w'-]+){{0,3}} (?:is|are|has|starts|ends|opens|closes){_A_NAME_OR_NUMBER}"
        rf"|the (?:{_LASTING_NOUN} ){{0,3}}(?:{_PROJECT_NOUN})(?: (?:for|of)(?: [\w'-]+){{1,3}})?"
        rf" (?:is|are|has){_A_NAME_OR_NUMBER}"
        rf"|{_WE_ARE} based in{_SOMETHING}"
        r"|we have \d+ (?:employees|staff|people|customers|users|seats|offices|locations|stores)\b"
        rf"|we{_HABIT} (?:use|bill|ship|sell|deploy|meet){_SOMETHING}",
        {},
    ),
)
_RULES = [(re.compile(shape, re.IGNORECASE), traits) for shape, traits in _SHAPES]
_ABOUT_A_NAME = re.compile(
    rf"{_NAME}(?P<more>(?: (?:& )?{_NAME})*) (?:now )?"
    r"(?P<verb>is|has|prefers|works|lives|owns|leads|manages|uses)"
    r" (?!.*\bthan\b|(?:not |still )?(?:[a-z]+ing|what|down|broken|wrong)\b)(?P<rest>.+)"
)
_NO_NAME = STOP_WORDS | frozenset(
    "today tomorrow everything nothing something everyone someone nobody option plan step line".split()  # noqa: SIM905
)
_NOT_A_FACT = re.compile(
    r"\b(?:(?:this|these|those)\b(?! (?:week|month|weekend|year|summer|winter|spring|autumn|fall)\b)"
    r"|(?:of|with|to) that\b|the (?:following|above|latter|former)\b|above\W*$|line \d|lol\b"
    r"|here\W*$|(?:if|maybe|perhaps|might|would(?! like\b| prefer\b)|wish|apparently|you said)\b)",
    re.IGNORECASE,
)


def traits_of(clause: str) -> dict[str, Any] | None:
    """A finding's category, scope and lifetime where they are not the defaults. None if it states no fact."""
    plain = clause.replace("’", "'")
    if _NOT_A_FACT.search(plain):
        return None
    traits = next((traits for shape, traits in _RULES if shape.match(plain)), None)
    return {} if traits is None and _is_about_a_name(plain) else traits


def _is_about_a_name(clause: str) -> bool:
    """Every sentence starts with a capital, so one word is a name only beside another name or a number."""
    found = _ABOUT_A_NAME.match(clause)
    if found is None or re.split(r"\W", clause.lower())[0] in _NO_NAME:
        return False
    rest = found["rest"]
    if found["more"]:
        return found["verb"] != "is" or " " in rest or not rest.islower()
    telling = {"is": r"^(?:my|our) |^[A-Z0-9]", "has": r"^\d", "uses": r"(?!)"}.get(found["verb"], "[A-Z0-9]")
    return re.search(telling, rest) is not None
