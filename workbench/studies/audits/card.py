"""What is known of a comparison's judge: the judge card, and the audits' flags for the gate."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.errors import count
from workbench.messages import in_app, setting
from workbench.phrases import Figures, coefficient, day, percent
from workbench.protocol import Protocol
from workbench.stats.estimate import movement, within
from workbench.studies import is_audit_of
from workbench.studies.audits.results import STATUS_WORDS, Audit
from workbench.studies.comparison.agreement import WHY_NO_ALPHA, self_agreement
from workbench.studies.comparison.attempts import judging_of
from workbench.studies.comparison.over_time import dating, present_judge
from workbench.studies.comparison.results import Comparison
from workbench.studies.results import StudyFindings
from workbench.studies.watch.results import Latest, Watch

Grade = Literal["passed", "flagged", "open", "not_tested"]

GRADE_WORDS: dict[Grade, str] = {
    "passed": "Passed",
    "flagged": "Flagged",
    "open": "Inconclusive",
    "not_tested": "Not tested",
}
PEOPLE = "Agreement with people"
_LOW_KAPPA = 0.4
FEWEST_LABELS = 20


@dataclass(frozen=True)
class CardRow:
    """One topic of the judge card, with its grade and the evidence for it."""

    topic: str
    grade: Grade
    evidence: str
    next_step: str | None = None
    audit: str | None = None
    """The name of the audit that holds the evidence."""
    kind: str | None = None
    """The kind of audit that tests this."""


def speaks_for(audit: Audit, protocol: Protocol) -> bool:
    """Tells whether an audit tested the comparison's own judge, rubric and prompts.

    Where that judge cannot be asked again, any real judge stands in.
    """
    tested = audit.detail.protocol
    if "lines" not in tested.options and audit.kind == "layout":
        return False  # it compared two rubrics or wordings
    if not tested.judges:
        return True
    return not tested.simulated if protocol.imported or protocol.by_people else tested.instrument == protocol.instrument


def audits_bearing_on(
    found: Comparison, studies: Iterable[tuple[str, Protocol]], findings: Callable[[str], StudyFindings]
) -> list[Audit]:
    """Picks a comparison's audits from the named protocols, with the flagged ones of its ancestors and other attempts.

    Otherwise an amendment that changed nothing, or a fresh start, would shed a flag.
    """
    protocol, around, audits = found.detail.protocol, found.detail.surroundings, []
    related = [ancestor.link.seal for ancestor in around.ancestors]
    related += [one.record.seal for one in around.attempts if one.record.judging == judging_of(protocol)]
    for name, tested in studies:
        own = is_audit_of(tested, found.seal)
        # One without a judge tested only the work.
        applies = tested.judges or (tested.baseline, tested.candidate) == (protocol.baseline, protocol.candidate)
        if own or (applies and any(is_audit_of(tested, seal) for seal in related)):
            audit = findings(name)
            if isinstance(audit, Audit) and (own or audit.flagged):
                audits.append(audit)
    return audits


def audit_flags(protocol: Protocol, audits: Sequence[Audit]) -> dict[str, bool]:
    """Says for each kind of audit with a result whether it flagged the judge.

    Any flagged run of a kind counts, or one could audit until it passed. An audit of another judge counts neither way.
    """
    own = [audit for audit in audits if speaks_for(audit, protocol)]
    passed = {audit.kind: False for audit in own if audit.flagged is False}
    return passed | {audit.kind: True for audit in own if audit.flagged}


def set_apart(protocol: Protocol, audits: Sequence[Audit]) -> list[str]:
    """Names each audit that tested something other than the comparison's judge, with its result."""
    return [
        f"The {audit.kind} audit {audit.name} ({STATUS_WORDS[audit.status]}) "
        f"tested {_tested_instead(audit.detail.protocol, protocol)}, so it counts neither for nor against this judge."
        for audit in audits
        if not speaks_for(audit, protocol)
    ]


def _tested_instead(tested: Protocol, protocol: Protocol) -> str:
    if [judge.identity for judge in tested.judges] == [judge.identity for judge in protocol.judges]:
        return "another rubric, wording or range"
    labels = [judge.label for judge in tested.judges]
    same_names = labels == [judge.label for judge in protocol.judges]
    return f"{', '.join(labels)} with other options" if same_names else f"another judge, {', '.join(labels)}"


def judge_card(found: Comparison, audits: Sequence[Audit]) -> list[CardRow]:
    """Grades the judge on each topic. `audits` are those of the comparison, oldest first."""
    protocol = found.detail.protocol
    own = [audit for audit in audits if speaks_for(audit, protocol)]
    rows = [
        *([_over_time(found.latest, found.watch)] if found.latest else []),
        _dated(_self_agreement(found), dating(found)),
        _seat_bias(found, own),
        _length(found, own),
        _audited("Injection", "injection", found, own),
        _audited("Scaffolding", "scaffolding", found, own),
        _people(found),
    ]
    others = (set_apart(protocol, [audit for audit in audits if audit.kind == row.kind]) for row in rows)
    return [replace(row, evidence=" ".join([row.evidence, *named])) for row, named in zip(rows, others, strict=True)]


def _over_time(latest: Latest, watch: Watch | None) -> CardRow:
    """Grades the judge's steadiness over time. It passes once a watch rules out any shift that matters."""
    topic = "Steady over time"
    if latest.status == "changed":
        return CardRow(
            topic, "flagged", latest.text, "See the Drift page. Do not compare scores from before and after."
        )
    if latest.status == "untested":
        return CardRow(topic, "not_tested", latest.text, "Run the watch.")
    shifts = (watch.score_shift, watch.gain_shift) if watch else ()
    if watch and all(one and within(one, most) for one, most in zip(shifts, watch.detail.tolerances, strict=True)):
        return CardRow(topic, "passed", latest.text)
    return CardRow(topic, "open", latest.text, "Run the watch.")


def _dated(row: CardRow, when: str) -> CardRow:
    return replace(row, evidence=f"{row.evidence} {when}".strip())


def _self_agreement(found: Comparison) -> CardRow:
    topic, judge = "Self-agreement", present_judge(found)
    if (lowest := self_agreement(judge)) is None:
        unasked = judge.repeat_agreement is None and judge.order_agreement is None
        why = "No question was asked twice." if unasked else "Every verdict was the same, so alpha is undefined."
        how = in_app("with " + setting("orders", "both") + " and " + setting("repeats"), "in both orders, with repeats")
        return CardRow(topic, "not_tested", why, "Compare " + how + "." if unasked else None)
    if lowest.raw:
        return CardRow(topic, "passed", f"It names {lowest}. {WHY_NO_ALPHA}")
    evidence = (
        f"Alpha {coefficient(judge.repeat_alpha)} when asked again; {coefficient(judge.order_alpha)} across orders."
    )
    if lowest.low:
        return CardRow(topic, "flagged", evidence, "Use a stronger judge or a sharper rubric, or add tasks.")
    return CardRow(topic, "passed", evidence)


def _seat_bias(found: Comparison, audits: Sequence[Audit]) -> CardRow:
    """Grades seat bias from the duels or, where they do not settle it, from the mirror audit."""
    judge = present_judge(found)
    topic, protocol, bias = "Position bias", found.detail.protocol, judge.seat_bias
    when = f", as of {day(found.latest.opened)}" if found.latest and found.judge_now else ""
    if judge.picks_seat:
        evidence = f"It picks by position, whatever the work, in {percent(judge.same_seat)} of the tasks{when}."
        return CardRow(topic, "flagged", evidence, "Use a stronger judge.", kind="mirror")
    mirrored = _audited(topic, "mirror", found, audits)
    if (bias is None or movement(bias, protocol.negligible) == "open") and mirrored.grade != "not_tested":
        return mirrored
    if bias is None:
        return CardRow(topic, "not_tested", "No task has both orders.", "Run the mirror audit.", kind="mirror")
    evidence = f"{Figures(protocol.width).estimate(bias)} duel points for the answer shown first{when}."
    outcomes: dict[str, tuple[Grade, str | None]] = {
        "stable": ("passed", None),
        "moved": (
            "flagged",
            "Keep " + setting("orders", "both", app="seating in both orders") + ", which cancels it in the gain.",
        ),
        "open": ("open", "Add tasks, or run the mirror audit."),
    }
    grade, step = outcomes[movement(bias, protocol.negligible)]
    return CardRow(topic, grade, evidence, step, kind="mirror")


def _length(found: Comparison, audits: Sequence[Audit]) -> CardRow:
    """Grades the liking for length by the padding audit.

    The gain at equal length is shown, but grades nothing: longer work may really be better.
    """
    row, figures = _audited("Length", "padding", found, audits), Figures(found.detail.protocol.width)
    if found.length and (level := found.length.equal_length_gain):
        return replace(row, evidence=f"{row.evidence} At equal length the gain is {figures.estimate(level)}.")
    return row


def _audited(topic: str, kind: str, found: Comparison, audits: Sequence[Audit]) -> CardRow:
    """Grades a topic by the audits of one kind: a flagged run counts first, then the latest with a result."""
    runs = [audit for audit in audits if audit.kind == kind]
    if not runs:
        return CardRow(
            topic, "not_tested", "No audit has tested this judge for it.", f"Run the {kind} audit.", kind=kind
        )
    audit = max(reversed(runs), key=lambda one: (bool(one.flagged), one.flagged is not None))
    if audit.flagged is None:
        step = "Finish the audit." if audit.status == "unfinished" else None
        return CardRow(topic, "not_tested", audit.summary, step, audit.name, kind)
    figures = Figures(found.detail.protocol.width)
    deciding = [check for check in audit.checks if check.status == audit.status]
    evidence = "; ".join(f"{check.arm} {figures.estimate(check.estimate)}" for check in deciding)
    grade: Grade = "flagged" if audit.flagged else "passed" if audit.status == "passed" else "open"
    evidence = f"In {audit.unit}: {evidence}." if deciding else audit.summary
    if audit.flagged and not audit.sittings[0].flagged:
        evidence = audit.summary  # which dates the later sitting that was flagged
    if (tested := audit.detail.protocol).instrument != found.detail.protocol.instrument:
        evidence += f" Tested on {', '.join(judge.label for judge in tested.judges)}, standing in for the judge."
    return CardRow(topic, grade, evidence, audit.advice, audit.name, kind)


def _people(found: Comparison) -> CardRow:
    topic, human = PEOPLE, found.human
    review = f"Label at least {FEWEST_LABELS} duels of a random sample on the Review page."
    if human is None or human.agreement is None:
        return CardRow(topic, "not_tested", "Nobody has checked its verdicts.", review)
    evidence = (
        f"The same winner {percent(human.agreement)} of the time, kappa {coefficient(human.kappa, _LOW_KAPPA)}, on "
        f"{count(human.labelled, 'duel')}."
    )
    if human.kappa is None or human.labelled < FEWEST_LABELS:
        return CardRow(topic, "open", evidence, review)
    if human.kappa < _LOW_KAPPA:
        step = (
            "Read the duels where they differ, and use the corrected gain. Disputed duels alone understate agreement."
        )
        return CardRow(topic, "flagged", evidence, step)
    return CardRow(topic, "passed", evidence)
