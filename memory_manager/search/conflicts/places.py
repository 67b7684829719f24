"""Which well-known places lie inside which, so that Berlin does not contradict Germany."""

# Each line is a region and what it contains. Underscores join the words of a name.
_ATLAS = """
europe: uk ireland france germany spain portugal italy netherlands belgium switzerland austria poland czechia
europe: sweden norway denmark finland iceland greece hungary romania ukraine croatia serbia
europe: bulgaria estonia
asia: china japan korea india pakistan bangladesh indonesia vietnam thailand malaysia philippines taiwan
asia: israel uae turkey iran iraq jordan lebanon saudi_arabia qatar nepal sri_lanka singapore
africa: egypt nigeria kenya ghana morocco ethiopia tanzania uganda south_africa tunisia senegal
north_america: usa canada mexico
south_america: brazil argentina chile peru colombia uruguay ecuador venezuela bolivia
oceania: australia new_zealand
uk: england scotland wales northern_ireland
england: london manchester birmingham leeds bristol liverpool oxford cambridge brighton sheffield newcastle
scotland: edinburgh glasgow
wales: cardiff
ireland: dublin cork galway
france: paris lyon marseille toulouse bordeaux nice lille
germany: berlin hamburg bavaria cologne frankfurt stuttgart leipzig dresden dusseldorf
bavaria: munich nuremberg
spain: madrid catalonia valencia seville bilbao malaga
catalonia: barcelona
portugal: lisbon porto
italy: rome milan naples turin florence venice bologna
netherlands: amsterdam rotterdam utrecht
belgium: brussels antwerp ghent
switzerland: zurich geneva basel bern
austria: vienna salzburg
poland: warsaw krakow
czechia: prague
sweden: stockholm gothenburg
norway: oslo bergen
denmark: copenhagen
finland: helsinki
greece: athens
hungary: budapest
ukraine: kyiv
russia: moscow
turkey: istanbul ankara
china: beijing shanghai shenzhen hong_kong
japan: tokyo osaka kyoto
korea: seoul busan
india: mumbai delhi bangalore bengaluru chennai hyderabad pune kolkata
thailand: bangkok
indonesia: jakarta bali
uae: dubai abu_dhabi
israel: tel_aviv
egypt: cairo
nigeria: lagos abuja
kenya: nairobi
south_africa: cape_town johannesburg
australia: sydney melbourne brisbane perth
new_zealand: auckland wellington
brazil: sao_paulo rio_de_janeiro
argentina: buenos_aires
chile: santiago
peru: lima
colombia: bogota medellin
mexico: mexico_city guadalajara
canada: ontario quebec british_columbia alberta
ontario: toronto ottawa
quebec: montreal
british_columbia: vancouver
alberta: calgary
usa: alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii idaho
usa: illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota
usa: mississippi
usa: missouri montana nebraska nevada new_hampshire new_jersey new_mexico new_york north_carolina north_dakota
usa: ohio oklahoma oregon pennsylvania rhode_island south_carolina south_dakota tennessee texas utah vermont
usa: virginia washington west_virginia wisconsin wyoming
california: los_angeles bay_area san_diego sacramento
bay_area: san_francisco oakland san_jose berkeley palo_alto
new_york: brooklyn manhattan queens bronx
texas: austin houston dallas
illinois: chicago
washington: seattle
massachusetts: boston
colorado: denver boulder
florida: miami orlando tampa
georgia: atlanta
oregon: portland
pennsylvania: philadelphia pittsburgh
arizona: phoenix
michigan: detroit
nevada: las_vegas
tennessee: nashville
"""
_ALIASES = {
    "us": "usa",
    "u_s": "usa",
    "america": "usa",
    "united_states": "usa",
    "states": "usa",
    "britain": "uk",
    "great_britain": "uk",
    "united_kingdom": "uk",
    "holland": "netherlands",
    "south_korea": "korea",
    "nyc": "new_york",
    "new_york_city": "new_york",
    "sf": "san_francisco",
    "la": "los_angeles",
    "eu": "europe",
}
_WITHIN = {
    place: region
    for line in _ATLAS.strip().splitlines()
    for region, places in [line.split(":")]
    for place in places.split()
}
_REGIONS = frozenset(_WITHIN.values())


def is_place(name: list[str]) -> bool:
    place = _canonical(name)
    return place in _WITHIN or place in _REGIONS


def may_overlap(first: list[str], second: list[str]) -> bool:
    """Whether one place may lie in the other. An unknown place counts as a town, in any region."""
    one, other = _canonical(first), _canonical(second)
    if is_place(first) and is_place(second):
        return one in _enclosing(other) or other in _enclosing(one)
    return _is_region(one) or _is_region(other)


def _canonical(name: list[str]) -> str:
    joined = "_".join(name)
    return _ALIASES.get(joined, joined)


def _is_region(place: str) -> bool:
    around = _enclosing(place)
    return place in _REGIONS or (place in _WITHIN and (len(around) == 2 or around[1] == "usa"))


def _enclosing(place: str) -> list[str]:
    places = [place]
    while places[-1] in _WITHIN:
        places.append(_WITHIN[places[-1]])
    return places
