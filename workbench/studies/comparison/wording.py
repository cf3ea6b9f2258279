"""Words a comparison's answer, and how far its judge can be trusted."""

from workbench.digest import short
from workbench.errors import count, some
from workbench.messages import command
from workbench.phrases import CONCLUSIONS, Figures, too_few
from workbench.protocol import GateRule
from workbench.stats.estimate import Conclusion, Estimate, within
from workbench.studies.comparison.harm import Harm
from workbench.studies.comparison.results import Comparison, TasksNeeded
from workbench.studies.comparison.rule import tasks_to_settle, tolerance_of
from workbench.studies.results import summary_lead


def summary(found: Comparison) -> str:
    """Words the answer with any reason to doubt it."""
    if found.gain is None:
        text = found.drift.summary if found.drift else _nothing_yet(found)
        return f"Simulated: {text}" if found.simulated and found.drift else text
    hidden = " and ".join(_hidden_losses(found))
    doubts = _doubts(found)
    text = _answer(found, found.gain, mean_hides=bool(hidden)) + (", but " + " and ".join(doubts) if doubts else "")
    if hidden and (doubts or found.verdict == "inconclusive"):
        text += f". Also, {found.candidate} {hidden}"
    elif hidden:
        subject = found.candidate if found.verdict == "equivalent" else "it"
        text += f", {'and' if found.verdict == 'baseline_better' else 'but'} {subject} {hidden}"
    bridged = f" {found.bridge.summary}" if found.bridge else ""
    return f"{summary_lead(found.simulated, found.state)}{text}.{bridged}"


def _doubts(found: Comparison) -> list[str]:
    """Words why the gain cannot be taken at face value."""
    if found.judge.picks_seat:
        return ["the judge mostly picks by position and should not be trusted"]
    doubts = [too_few(found.tasks.judged)] if found.verdict == "inconclusive" else []
    if found.fragile and found.state == "partial":
        doubts.append(f"{count(found.tasks.missing, 'task')} still to judge could change that")
    elif found.fragile:
        doubts.append(f"{count(found.tasks.missing, 'missing task')} could change that")
    return doubts


def _hidden_losses(found: Comparison) -> list[str]:
    """Words what got worse whatever the mean says: criteria, and an excess of decisive losses."""
    figures, told = Figures(found.detail.protocol.width), []
    worse = [(one.name, one.gain) for one in found.criteria if one.gain and one.verdict == "baseline_better"]
    if worse:
        told.append("is worse on " + ", ".join(f"{name} ({figures.signed(gain.mean)})" for name, gain in worse))
    if found.harm and found.harm.excess:
        told.append(f"has {decisive_counts([found.harm])}")
    elif harmed := {part.category: part.harm for part in found.slices if part.harm.excess}:
        where = "category" if len(harmed) == 1 else "categories"
        told.append(f"has {decisive_counts(list(harmed.values()))} in the {where} {some(harmed, 3)}")
    return told


def tasks_for_gate(found: Comparison, needed: TasksNeeded) -> str:
    """Words the further tasks that a gate's rule needs, and explains the findings' own number where that differs."""
    text, own = f"About {count(needed.more, 'more task')} should settle it.", found.tasks_needed
    if own and own.more != needed.more:
        question = "The sealed rule" if found.detail.protocol.gate else "Whether the two versions differ at all"
        text += f" {question} is another question, which takes about {own.more:,} more."
    how = how_to_extend(found, needed)
    return text + " " * bool(how) + how


def tasks_for_findings(found: Comparison, needed: TasksNeeded) -> str:
    """Words the further tasks that the findings ask for, and explains the gate's number where that differs."""
    rule, text = found.detail.protocol.gate, f"About {count(needed.more, 'more task')} should "
    text += f"settle the gate's rule, {rule.require}." if rule else "show whether the two versions differ."
    if not rule and (gate := tasks_to_settle(found, GateRule())) and gate.more != needed.more:
        text += (
            f" The release gate asks only whether {found.candidate} is no worse, which takes about {gate.more:,} more."
        )
    how = how_to_extend(found, needed)
    return text + " " * bool(how) + how


def how_to_extend(found: Comparison, needed: TasksNeeded | None = None) -> str:
    """Says how to bring the tasks that are needed, or nothing where the comparison cannot be extended."""
    protocol, size = found.detail.protocol, found.detail.surroundings.baseline_size
    if found.state != "complete" or protocol.bridge:
        return ""
    app, extends = "“Add more tasks” on Results", ("--extends", found.name)
    words = ["BASELINE", "CANDIDATE", *extends]
    if needed and protocol.sample and size and size > len(found.detail.items):  # the workspace has more already
        sides = (f"{found.baseline}@{short(protocol.baseline or '')}", f"{found.candidate}@{short(protocol.candidate)}")
        words = [*sides, *extends, "--sample", str(needed.total)]
    verdicts = ("--verdicts", "FILE") if protocol.imported else ()
    return "Bring them with " + command("compare", *words, *verdicts, app=app) + ", which keeps the verdicts so far."


def decisive_counts(harms: list[Harm]) -> str:
    """Words the decisive losses and wins of these parts of a comparison, added up."""
    losses, wins = sum(harm.decisive_losses for harm in harms), sum(harm.decisive_wins for harm in harms)
    return f"{count(losses, 'decisive loss', 'decisive losses')} against {count(wins, 'decisive win')}"


def conclusion_words(verdict: Conclusion | None, excess: bool) -> str:
    """Words a verdict, which must not pass for the whole story where there is an excess of decisive losses."""
    if verdict == "equivalent" and excess:
        return "equivalent on average, but with an excess of decisive losses"
    return CONCLUSIONS[verdict]


def _nothing_yet(found: Comparison) -> str:
    if found.state == "sealed":
        return f"{found.candidate} against {found.baseline} is sealed, and has no verdicts yet."
    if found.tasks.unseen == found.tasks.paired:
        return "There is no result: in every task both sides failed, or all that differs is hidden from the judge."
    return f"There is no result: no task of {found.candidate} against {found.baseline} has the verdicts that it needs."


def _answer(found: Comparison, gain: Estimate, *, mean_hides: bool) -> str:
    protocol = found.detail.protocol
    tolerance = tolerance_of(protocol, protocol.gate or GateRule())
    inside = within(gain, tolerance) and not mean_hides
    figures = Figures(protocol.width).against(*(-tolerance, tolerance) if inside else ())
    span = f"{protocol.confidence} confidence interval {figures.span(gain)}"
    if found.verdict in ("candidate_better", "baseline_better"):
        way = "better" if found.verdict == "candidate_better" else "worse"
        small = f", which is inside your tolerance of {tolerance:.12g}" if inside else ""
        amount = figures.plain(abs(gain.mean))
        return f"{found.candidate} is {way} than {found.baseline} by {amount} points ({span}){small}"
    if found.verdict == "equivalent":
        figure = f"gain {figures.signed(gain.mean)} points, {span}"
        return f"{found.candidate} and {found.baseline} are equivalent{' on average' * mean_hides} ({figure})"
    if not gain.mean:
        return f"No clear winner: {found.candidate} is level with {found.baseline} ({span})"
    way = "leads" if gain.mean > 0 else "trails"
    return (
        f"No clear winner: {found.candidate} {way} {found.baseline} by {figures.plain(abs(gain.mean))} points ({span})"
    )
