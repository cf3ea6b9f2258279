"""A gate's rule in words."""

from math import ceil

from workbench.errors import count
from workbench.protocol import GateRule, Protocol
from workbench.studies.comparison.rule import tasks_to_pass, tolerance_of


def points_words(points: float) -> str:
    return f"{points:.12g} point{'' if points == 1 else 's'}"


def share_words(share: float) -> str:
    return f"{100 * share:.10g}%"


def aim_words(protocol: Protocol, rule: GateRule, baseline: str) -> str:
    """Says what the gain must show the candidate to be."""
    tolerance = tolerance_of(protocol, rule)
    if rule.require == "better" or not tolerance:
        return f"better than {baseline}"
    return f"no worse than {baseline}, within a tolerance of {points_words(tolerance)}"


def rule_words(protocol: Protocol, rule: GateRule) -> str:
    parts: list[str] = [rule.require]
    if rule.require != "better":
        parts.append(f"a tolerance of {points_words(tolerance_of(protocol, rule))}")
    if rule.max_decisive_losses is not None:
        parts.append(f"at most {share_words(rule.max_decisive_losses)} decisive losses")
    if rule.min_self_agreement is not None:
        parts.append(f"self-agreement of {rule.min_self_agreement:g} or more")
    return "; ".join([*parts, *(f"an unflagged {kind} audit" for kind in rule.audits)])


def tasks_words(protocol: Protocol, rule: GateRule, tasks: int, clusters: int) -> tuple[int | None, str]:
    """Returns the tasks that a rule needs before any verdict is in, as a number and as a sentence."""
    criteria = len(protocol.criterion_names) if rule.strict else 0
    if (needed := tasks_to_pass(protocol, rule, criteria)) is None:
        return None, "No number of tasks lets an equal candidate pass a limit of 0."
    total, gain = ceil(needed[0] * tasks / clusters), needed[1]
    who = f"a candidate that is better by {points_words(gain)}" if gain else "a candidate as good as the baseline"
    on = f" on the gain and {count(criteria, 'criterion', 'criteria')}" if criteria else ""
    return (
        total,
        f"About {count(total, 'task')} usually let {who} pass {rule.require}{on}, with a typical judge.",
    )
