"""The words that carry no topic in the languages besides English that the Archivist reads."""

import re

from memory_manager.search.words import STOP_WORDS, fold, is_unspaced, keywords, split_words

_WORDS = {
    "de": """aber alle als am an auch auf aus bei beim bin bis bist bitte da das dass dem den denn der des
        dich die dir doch du ein eine einem einen einer er es für gibt hab habe haben hast hat ich ihr im in
        ist ja kann kannst kein keine man mein meine meinem meinen meiner meines mich mir mit muss nach nicht
        noch nur oder schon sehr seit sich sie sind so soll über um und uns unser unsere viel viele vom von
        vor wann war warum was welche welchem welchen welcher welches wem wen wenn wer werden wie wir wird wo
        woher wohin zu zum zur""",
    "es": """a al algo como con cual cuales cuando cuanta cuantas cuanto cuantos de del desde donde el ella en
        era es esa ese eso esta estan este esto estoy fue ha hace hay he la las le lo los me mi mis muy no nos
        nuestra nuestro o para pero por puedes puedo que quien se si sin sobre somos son soy su sus te tenemos
        tengo tiene tu un una uno y ya yo""",
    "fr": """a ai au aux avec avons c ça ce ces cette chez combien comment d dans de depuis des du elle en est
        et été faire fait il j je l la le les m ma mais me mes moi mon n ne nos notre nous on ou par pas peux
        plus pour pourquoi qu quand que quel quelle quelles quels qui quoi s sa se son sont suis sur t te très
        tu un une vous y""",
    "pt": """a ao aos as com como da das de desde do dos e ela ele em essa esse esta este estou eu faz foi ha
        isso isto ja mais mas me meu meus minha minhas muito na não nas no nos nossa nosso num numa o onde os
        ou para pela pelo pode por posso pra quais qual quando quantas quanto quantos que quem são se sem seu
        sobre sou sua tem temos tenho um uma voce""",
    "ru": """а без бы был была было в во вы где да для до его ее если есть же за и из или к как какая
        какие каким какого какое какой каком какую кем когда кто ли меня мне мое моего моей мои мой мою
        моя мы на нас наш наша не нет но о об он она от по почему про с сколько со такое так там то ты у
        чем что это я""",
    "ar": """أن أنا أنت أو أي أين إلى التي الذي ذلك على عن عند عندي في كان كم كيف لا لدي لم لماذا لي ما ماذا
        متى مع من نحن هذا هذه هل هو هي و يا""",
}
FUNCTION_WORDS = {language: frozenset(fold(words).split()) for language, words in _WORDS.items()}
"""Folded."""
BETWEEN_TOPICS = {
    "ja": re.compile(
        "(?:し|され)?てい(?:ます|る)|ありま(?:す|せん)|いま(?:す|せん)|でした|ました|です|ます|ください|どんな|どこ|どの"
        "|どうやって|どう|でき|ません|って|いつ|なぜ|する|[私僕何誰はがをのにでとへか]"
    ),
    "zh": re.compile(
        "什么|怎么样?|如何|为什么|多少|哪[里个些]?|可以|一下|我们|[这那]个|[我你他她的了是在有吗呢吧请很把谁]"
    ),
}
"""The same, for scripts without spaces."""

_ONLY_THEIRS = frozenset[str]().union(*FUNCTION_WORDS.values()) - STOP_WORDS
# It would match "my favourite band" to a question about a favourite dish.
_FAVOURITE = re.compile(
    r"\b(?:favorit[oa]s?|preferid[oa]s?|préférée?s?|любим(?:ый|ая|ое|ые|ую|ого|ой)|المفضلة?)\b|好きな|最喜欢的?",
    re.IGNORECASE,
)
_HIRAGANA = re.compile("[\u3040-\u309f]")


def query_keywords(query: str) -> list[str]:
    """Its keywords, less the function words of its language. Those of an English query all stay."""
    return keywords(_without_function_words(_FAVOURITE.sub(" ", query))) or keywords(query)


def _without_function_words(query: str) -> str:
    if any(map(is_unspaced, "" if query.isascii() else query)):
        pieces = BETWEEN_TOPICS["ja" if _HIRAGANA.search(query) else "zh"].split(query)
        return " ".join(piece for piece in pieces if not _HIRAGANA.fullmatch(piece.strip("？?。、")))
    words = split_words(fold(query))
    if _ONLY_THEIRS.isdisjoint(words):
        return query
    common = max(FUNCTION_WORDS.values(), key=lambda common: len(common.intersection(words)))
    # "Son" and "die" are English too, so it takes two of them, or a letter that English lacks.
    theirs = sum(len(word) > 1 or not word.isascii() for word in common.intersection(words) - STOP_WORDS)
    theirs += any(c == "¿" or (c.isalpha() and not c.isascii()) for c in query)
    foreign = theirs > max(1, len(STOP_WORDS.intersection(words) - common))
    return " ".join(word for word in words if word not in common) if foreign else query
