"""English function words, verb forms and set phrases."""

from memory_manager.search.words import stems


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def stemmed(text: str) -> frozenset[str]:
    return frozenset(stems(text.split()))


def pairs(text: str) -> dict[str, str]:
    """Read "a b > c; d > e" as {a: c, b: c, d: e}."""
    groups = (group.split(">") for group in text.split(";"))
    return {word: target.strip() for sources, target in groups for word in sources.split()}


SELF = words("i me my mine myself you your yours user we us our")
INDEFINITE = words("a an another some")
DETERMINERS = INDEFINITE | words("the this that these those his her its their any all")
PREPOSITIONS = words("in on at to for from by with of as into via about than during per until insteadof")
NEGATIONS = words("not no never none neither nor non nobody nothing")
FILLERS = words(
    """
    always usually really very just also still only please currently generally typically normally often
    strongly absolutely definitely actually recently already officially fully completely much quite ever yet
    permanently mainly mostly primarily there they he she it them him exactly total anymore again and or both
    dr mr mrs ms
    """
)
CHANGE_MARKERS = words("now nowadays instead henceforth anymore")
AUXILIARIES = pairs(
    """
    be am is are was were been being > be; have has had having > have; do does did > do;
    will shall should must can > will
    """
)
PAST_AUXILIARIES = words("was were had did")
# What follows these explains or dates a fact, and is not part of it.
ASIDES = words("because since although though according which whereas")
CONJUNCTIONS = words("and but so , ;")

# Left: words as written. Right: the words that they are read as.
PHRASES = {
    tuple(source.split()): target.split()
    for line in """
    no longer | not now
    any more | anymore
    any longer | anymore
    these days, from now on, going forward | now
    as of, due to, so that | since
    used to | formerly
    not stand, not bear | not like
    a fan of, a big fan of, a huge fan of, fond of, keen on | like
    would rather, would prefer, like best, likes best | prefer
    would like | want
    more than, better than, rather than, greater than | over
    less than, fewer than, up to a maximum of, at most, no more than | under
    free of, free from | not
    gave up, given up, gives up, dropped out of, got rid of, retired from, resigned from | quit
    stepped down as, stepped down from, opted out of, unsubscribed from, withdrew from | quit
    fired from, laid off from, graduated from, moved out of, moved away from, recovered from | quit
    asked to stop, called off | stopped
    broke up, broken up, split up | separated
    passed away | died
    gave birth | delivered
    took over, taken over, takes over | now handles
    in charge of, responsible for, looks after | handles
    went up, gone up, went down, gone down, pushed back, moved up, brought forward | changed
    instead of, in place of | now insteadof
    reports to, report to, reporting to | has manager
    married to | has spouse
    employed by, employed at, works for, work for, working for, hired by | works at
    started a new job at, started a job at, got a job at, took a job at, has a job at | now works at
    started working at, started at, started working for | now works at
    hired as | now works as
    goes by, go by | is called
    known as | called
    based out of | based in
    got divorced, is divorced, am divorced | divorced
    's employer is | works at
    my employer is | i work at
    's home is in | lives in
    settled in, has settled in | now lives in
    signs off on, signs off, sign off on | approves
    moved down, moved over, moved back, moved across | moved
    grew up, grown up | raised
    was made | became
    was rewritten in, rewritten in, was ported to, was rebuilt in | is now built in
    lost his job, lost her job, lost their job, lost my job, was fired, was laid off | resigned
    ended the contract, ended its contract, ended their contract | churned
    shaved off, threw away, threw out, gave away | quit
    in progress, under way | ongoing
    in a relationship | dating
    got married | is now married
    back from, returned from | not now on
    has ended, has expired, is over | stopped
    a former | formerly a
    to paying in, to paying by | to
    years old, year old, years of age | aged
    on call, on duty | oncall
    full time | fulltime
    part time | parttime
    left handed | lefthanded
    right handed | righthanded
    morning person, early bird, early riser | earlybird
    night owl, night person, evening person | nightowl
    from home, at home | remotely
    in the office, from the office, on site, in person, in office | onsite
    time zone | timezone
    e mail | email
    phone call, phone calls | phone
    job title | title
    job hunting | looking for a job
    head office | headquarters
    only child | not sibling
    out of stock, sold out | unavailable
    in stock | available
    turned on, switched on | enabled
    turned off, switched off | disabled
    takes place, take place | is
    wakes up, wake up, gets up, get up | wakes
    goes out, go out | goes
    every day, each day, a day, per day | daily
    every week, each week, a week, per week | weekly
    every month, each month, a month, per month | monthly
    every year, each year, a year, per year, per annum | yearly
    every quarter, each quarter, per quarter | quarterly
    every hour, an hour, per hour | hourly
    every other week, every two weeks, every 2 weeks | fortnightly
    per cent | percent
    o clock | oclock
    us dollars, u s dollars | usd
    canadian dollars | cad
    australian dollars | aud
    swiss francs | chf
    british pounds, pounds sterling | gbp
    """.strip().splitlines()
    for sources, target in [line.split("|")]
    for source in sources.split(",")
}
