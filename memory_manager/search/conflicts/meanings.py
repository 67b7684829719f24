"""What English words say about each other: synonyms, opposites, and which relations hold one value."""

from memory_manager.search.conflicts.grammar import pairs, stemmed, words
from memory_manager.search.words import stems


def _stem_pairs(text: str) -> dict[str, str]:
    table = pairs(text)
    return dict(zip(stems(list(table)), stems(list(table.values())), strict=True))


SYNONYMS = _stem_pairs(
    """
    love enjoy adore > like; reside based located situated > live; relocate emigrate > move;
    kid children > child; people staff employee headcount > person; license > licence; color > colour;
    favorite fave > favourite; price priced charge > cost; boss supervisor > manager; wife husband > spouse;
    brief concise terse succinct > short; detailed lengthy verbose thorough > long;
    informal relaxed > casual; reply response respond > answer; begin commence > start;
    finish expire expiry > end; deadline > due; called codenamed nicknamed > named;
    hq headquartered > headquarters; apartment > flat; movie > film; permitted > allowed;
    required compulsory obligatory > mandatory; remote > remotely; bicycle > bike;
    resolved fixed solved completed done > resolved; declined denied refused > rejected; smoker > smoke;
    drinker > drink; allergy allergies > allergic; programmer developer > engineer; physician > doctor;
    attorney solicitor > lawyer; tier > plan; sms > text; telephone > phone; grey > gray; invoiced > billed;
    theme > mode; veggie > vegetarian; novice > beginner; alright > ok
    """
)

# Words that deny another: "hates" is "does not like". Looked up as written, since "closes" is not "closed".
NEGATIVES = pairs(
    """
    hate hates hated dislike dislikes disliked detest detests loathe loathes despise despises > like;
    avoid avoids avoiding skip skips omit omits exclude excludes > use; closed shut > open; lacks > have;
    disabled > enabled; banned forbidden prohibited disallowed > allowed; unpaid overdue > paid;
    unavailable > available; unemployed jobless > work; inactive suspended deactivated > active;
    unsupported deprecated > supported; unmarried > married; unable > able; unhappy > happy;
    dissatisfied > satisfied; uninterested > interested; ineligible > eligible; invalid > valid;
    incomplete unresolved > resolved; unsigned > signed; unverified > verified; unconfirmed > confirmed;
    uncomfortable > comfortable; unlocked > locked; unencrypted > encrypted; uninsured > insured;
    disagrees > agrees; distrusts > trusts; opposes > supports; teetotal sober > drink; childless > child;
    nonsmoker > smoke; unfamiliar > familiar; unwilling > willing
    """
)

# A narrower word's wider one: whoever has a dog has a pet.
WIDER = _stem_pairs(
    """
    steak beef pork chicken lamb bacon ham sausage burger turkey veal salami pepperoni ribs > meat;
    salmon tuna cod sushi > fish; shrimp prawn lobster crab oyster > shellfish; fish shellfish > seafood;
    cheese milk butter yogurt yoghurt cream > dairy; wine beer whisky whiskey vodka gin cocktail > alcohol;
    espresso latte cappuccino > coffee; coffee > caffeine; peanut almond walnut cashew > nut;
    dog cat rabbit hamster parrot > pet; puppy > dog; kitten > cat; son daughter > child;
    brother sister > sibling; spouse > married; saturday sunday > weekend;
    monday tuesday wednesday thursday friday > weekday
    """
)
_NOT_VEGETARIAN = stemmed("meat seafood")
# What someone so described does not eat.
DIETS = {
    stems(["vegetarian"])[0]: _NOT_VEGETARIAN,
    "vegan": _NOT_VEGETARIAN | stemmed("dairy eggs honey"),
    "pescatarian": stemmed("meat"),
}
MEALS = stemmed("breakfast lunch dinner supper daily weekly")
EATING = stemmed("eat like have order drink favourite prefer")


def _families(text: str) -> dict[str, frozenset[int]]:
    families: dict[str, frozenset[int]] = {}
    for number, family in enumerate(text.split(";")):
        for stem in stemmed(family):
            key = SYNONYMS.get(stem, stem)
            families[key] = families.get(key, frozenset()) | {number}
    return families


# Members of a family exclude each other, whatever is said of them.
OPPOSITES = _families(
    """
    short long; dark light; formal casual; public private; high medium low; on off; true false;
    big large small; single married widowed; single engaged; single spouse; single girlfriend;
    single boyfriend; single dating; optional mandatory; approved rejected pending; open resolved;
    passing failing; win lose; fulltime parttime; lefthanded righthanded; earlybird nightowl;
    remotely onsite hybrid; introvert extrovert; introverted extroverted; alive dead; metric imperial;
    celsius fahrenheit; tabs spaces; beginner intermediate advanced expert; junior senior; good bad terrible;
    early late; hot cold iced; tall short; cheap expensive; easy hard difficult; fast slow; online offline;
    online onsite; filled open; ongoing end resolved; free paying paid; permanent temporary; manual automatic;
    available busy; rent own; ascending descending; minimum maximum; uppercase lowercase; strict lenient;
    prospect customer; vegan pescatarian omnivore; vegetarian pescatarian omnivore; male female;
    internal external; draft published; british american; aisle window middle; increasing decreasing;
    profitable unprofitable; ahead behind; simple technical; positive negative; strong weak; loud quiet;
    before after; camelcase snake_case
    """
)
_JOBS = """
    teacher nurse doctor dentist lawyer accountant engineer designer librarian chef pilot architect analyst
    journalist pharmacist electrician plumber mechanic scientist professor consultant recruiter salesperson
    therapist paramedic firefighter cashier waiter barista carpenter farmer intern manager director researcher
    auditor editor surgeon vet banker marketer administrator technician receptionist driver associate partner
"""
JOBS = frozenset(_families(_JOBS))
# Members exclude each other only where one is chosen: one may like two colours, but a car is red or blue.
ALTERNATIVES = _families(
    """
    red orange yellow green blue purple pink brown black white gray silver gold blond blonde hazel;
    english french german spanish italian portuguese dutch polish russian arabic hindi japanese chinese
        mandarin korean turkish swedish danish norwegian finnish greek hebrew ukrainian vietnamese;
    python java javascript typescript go rust ruby php kotlin swift scala c++ c# elixir perl; audio video;
    sales marketing engineering finance support legal operations hr product;
    email phone text chat slack teams whatsapp post letter; tea coffee; wine beer; cat dog;
    car bus train bike tram subway metro foot plane; flat house; ios android; iphone pixel galaxy;
    windows macos mac linux; vim emacs vscode; aws azure gcp; postgres postgresql mysql sqlite mongodb oracle;
    npm yarn pnpm; react vue angular svelte; chrome firefox safari; zoom teams meet; pdf csv json xml yaml;
    card cash cheque check paypal transfer; bullet paragraph prose;
    free trial starter basic standard plus pro premium business enterprise;
    christian muslim jewish hindu buddhist atheist;
    aries taurus gemini leo virgo libra scorpio sagittarius capricorn aquarius pisces;
    """
    + _JOBS
)


def is_classed(*keys: str) -> bool:
    """Whether any of the words belongs to a known family."""
    return any(key in OPPOSITES or key in ALTERNATIVES for key in keys)


# Verbs that add nothing when the rest of two sentences agrees: "has 25 seats", "pays for 30 seats".
LIGHT = stemmed(
    "be have do get go last cost pay hold run keep take set schedule plan happen fall stand come send use "
    "wear include contain employ aged long worth make put occur"
)
CHANGING = stemmed(
    """
    move switch change update raise lower increase decrease reduce cut grow rise expand shrink extend shorten
    push postpone delay reschedule slip shift upgrade downgrade migrate transfer promote demote rename
    reassign become turn replace bump convert rewrite revise adjust
    """
)
ENDING = stemmed("quit stop leave cancel sell drop cease discontinue abandon terminate ditch uninstall")
# An ending that names no object, with the states that it ends.
ENDS = {
    stems([verb])[0]: stemmed(states)
    for verb, states in {
        "churn": "customer client subscriber",
        "cancel": "customer client subscriber",
        "graduate": "student study",
        "retire": "work employed",
        "resign": "work employed",
        "separate": "dating married engaged spouse",
        "divorce": "married engaged spouse",
        "die": "alive live",
        "deliver": "pregnant expecting",
    }.items()
}
CONTRACTS = stemmed("subscription contract account membership plan")
# Feelings and experience outlast an ending: one may still like a firm that one left.
ATTITUDES = stemmed("like miss know remember recommend admire want hope think believe respect")

# Verbs that take many objects at once.
MANY_VALUED = ATTITUDES | stemmed(
    """
    speak play use accept support sell ship visit teach learn study read watch collect need offer serve eat
    drink own attend follow integrate cover cook listen write meet buy take wear practise practice volunteer
    subscribe translate code shop
    """
)
# Verbs whose day is an appointment, where with others it is one of a person's habits.
SCHEDULED = stemmed("be renew start end due meet arrive depart leave launch ship pay return deploy happen")
MANY_DATES = stemmed("open available free busy off oncall work visit travel away holiday vacation leave out")

# A verb and its preposition that hold one value, with the reason given when two differ.
RELATIONS = {
    (SYNONYMS.get(stem, stem), preposition.strip("-")): reason
    for reason, text in {
        "place": """
            live in; live at; live on; born in; work in; work from; be from; come from; be in; be at;
            headquarters in; hold in; hold at; store in; store at; store on; host in; keep in; park in;
            park at; stay at; sit in; sit at
        """,
        "name": """
            work at; study at; assign to; go to; send to; route to; forward to; escalate to; named -;
            named to; contact -; engaged to; dating -; bank with; insured with; insured by; belong to;
            manage by; own by; lead by; handle by; approve by; approved by; maintain by; run by; coach by
        """,
        "value": """
            write in; build with; build on; build in; host on; host by; run on; deploy to; deploy on; drive -;
            work as; commute by; pay by; contact by; major in; power by; post in; post to; make of; set to
        """,
    }.items()
    for relation in text.split(";")
    for verb, preposition in [relation.split()]
    for stem in stems([verb])
}
# Relations whose value may be an ordinary word. The others need a name, so "lives in fear" is no address.
PLAIN_VALUED = stemmed("drive commute pay contact major make set park keep store")

# Nouns that one has one of, and words that make any noun so.
ATTRIBUTES = frozenset(
    SYNONYMS.get(stem, stem)
    for stem in stemmed(
        """
        favourite preferred default main primary current usual native official name surname nickname title
        role job occupation profession employer manager spouse timezone type pronouns status stage priority
        address email username handle nationality hometown birthplace major colour size language currency
        format owner plan version region location headquarters branch provider password code diet religion
        gender sign ceo cto cfo coo president licence
        """
    )
)
SEVERAL = stemmed(
    "friend sister brother sibling cousin child son daughter colleague coworker neighbour neighbor hobby "
    "goal interest skill client customer competitor pet uncle aunt student teammate dream passion strength "
    "investor supplier vendor sponsor member guest user fan advisor"
)
MEMBERSHIPS = stemmed("plan team department squad division shift")

_ROLES = """
    oncall lead leads led manage manages own owns approve approves handle handles maintain maintains chair
    chairs head heads run runs oversee oversees coordinate coordinates
"""
# What only one person does for a given thing.
ROLES = frozenset(SYNONYMS.get(stem, stem) for stem in stemmed(_ROLES))
ROLE_HINTS = words(_ROLES) | words("signs call duty charge responsible the our my s")
