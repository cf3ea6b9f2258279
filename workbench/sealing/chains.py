"""Seals a comparison into a chain: the score that it goes on from, and what a direct duel replaces."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import isfinite
from shlex import quote

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError
from workbench.messages import command, setting
from workbench.phrases import Figures
from workbench.protocol import Anchor, Judge, Link, Protocol, Sealed
from workbench.settings import Settings
from workbench.store import Store
from workbench.studies import family_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.duel import analyse
from workbench.studies.lineage import Entry, Lineage, chain_se, instrument_changes, same_judges, score_from


def comparison_entries(store: Store) -> list[Entry]:
    return [Entry(*one[:3]) for one in store.studies("comparison")]


def lineage_in(store: Store) -> Lineage:
    """Returns the workspace's comparisons, each analysed once and only when needed, while the store is open."""

    @cache
    def findings(name: str) -> Comparison:
        sealed = store.sealed(name)
        return analyse(sealed, store.log(sealed))

    return Lineage(comparison_entries(store), findings)


def named_anchor(store: Store, settings: Settings) -> Sealed | float | None:
    """Reads the anchor as a score or a comparison.

    Releases are often named by number, so a comparison wins over a score that is spelt the same.
    """
    given = settings.anchor
    if not isinstance(given, str):
        return given
    if given == settings.name or not store.current_name(given):
        with suppress(ValueError):
            if isfinite(score := float(given)):
                return score
    return store.sealed(given)


def chain_anchor(
    store: Store, parent: Sealed, settings: Settings, campaigns: Sequence[Campaign], judges: Sequence[Judge]
) -> tuple[Anchor, list[Notice]]:
    """Returns the anchor of the link after `parent`, or of a direct duel if the campaigns are its chain's two ends."""

    def refusal(why: str, advice: str = "Give a number instead, or leave it out.") -> WorkbenchError:
        return WorkbenchError("bad_anchor", setting("anchor", parent.name) + f": {why} " + advice)

    before, lineage = parent.protocol, lineage_in(store)
    if family_of(before) != "comparison":
        raise refusal("that is no comparison.")
    found, start = lineage.findings(parent.name), None
    if not holds_same_work(store, before.candidate, campaigns[0]):
        start = _start_of_direct_duel(store, lineage.links_to(found), campaigns)
        if start is None:
            raise refusal(f"its candidate, {parent.candidate_name}, is not this baseline, {campaigns[0].name}.")
    if not same_judges(before, before.model_copy(update={"judges": tuple(judges)})):
        why = f"it was judged by {', '.join(one.label for one in before.judges) or 'scores alone'}. "
        why += "Gains of different judges, or judge options, do not add."
        raise refusal(why, _how_to_bridge(parent, judges))
    if (settings.range or before.range, settings.scale or before.scale) != (before.range, before.scale):
        raise refusal("it has another range or scale, and gains on different scales do not add.")
    if found.state == "stopped_early":
        raise refusal("it stopped early, so its gain runs high.")
    if found.state != "complete":
        raise refusal("it is unfinished.", "Finish it with " + command("run", parent.name, app="its run") + ".")
    if start is not None:
        return Anchor(value=start, replaces=Link(name=parent.name, seal=parent.seal), simulated=found.simulated), []
    source, anchor = anchor_after(lineage, found, campaigns)
    if anchor is None:
        raise refusal("it has no calibrated score.")
    return anchor, _doubts(lineage, source)


def _doubts(lineage: Lineage, source: Comparison) -> list[Notice]:
    doubts = [notice for notice in source.warnings if "anchor" in notice.kind.topics]
    told = [f"In the anchor, {source.name}: " + one.message for one in doubts]
    for name, _, other in lineage.entries.values():
        if other.extends and other.extends.seal == source.seal:
            told.append(f"The anchor, {source.name}, has been extended to more tasks. Anchor on {name} to use them.")
    return [Notice("anchor_doubtful", message) for message in told]


def _how_to_bridge(parent: Sealed, judges: Sequence[Judge]) -> str:
    flags = [word for judge in judges if judge.askable for word in ("--judge", judge.label)] or ["--judge", "SPEC"]
    bridge = command("bridge", parent.name, *flags, app=f"a bridge from {parent.name} on the Drift page")
    return "To change the judge, first run " + bridge + " with the new judge's options, and anchor on that bridge."


def _start_of_direct_duel(store: Store, links: Sequence[Comparison], campaigns: Sequence[Campaign]) -> float | None:
    """Returns the chain's first score, if these campaigns are its first baseline and its last candidate."""
    first, last = links[0].detail.protocol, links[-1].detail.protocol
    if first.baseline == last.baseline or (first.anchor and first.anchor.parent):
        return None
    ends = zip((first.baseline or "", last.candidate), campaigns, strict=False)
    return links[0].score.anchor if all(holds_same_work(store, *end) for end in ends) else None


def anchor_after(
    lineage: Lineage, found: Comparison, campaigns: Sequence[Campaign]
) -> tuple[Comparison, Anchor | None]:
    """Returns the score that a chain has reached with a comparison, and the comparison which that score comes from.

    A direct duel replaces the sum, but not for campaigns that are sealed on the sum already: their command must resume.
    """
    source = lineage.direct_duel(found.name) or found
    choices = {lineage.entries[name].seal: name for name in (*lineage.direct_duels(found.name), found.name)}
    pairs = [[one.digest for one in campaigns[:2]], [one.without_parts().digest for one in campaigns[:2]]]
    for _, _, other in lineage.entries.values() if len(choices) > 1 else ():
        link = other.anchor and other.anchor.parent
        if link and link.seal in choices and [other.baseline, other.candidate] in pairs:
            source = lineage.findings(choices[link.seal])
    replaced = lineage.replaced_link(source.name)
    start = lineage.links_to(lineage.findings(replaced))[0].score.anchor if replaced else None
    if (score := score_from(source, start)) is None:
        return source, None
    protocol = source.detail.protocol
    return source, Anchor(
        value=score.mean,
        parent=Link(name=source.name, seal=source.seal),
        links=(protocol.anchor.links if protocol.anchor else 0) + (protocol.bridge is None),
        se=round(chain_se(source) or protocol.max_points, 9),
        # Rounded, or the last digits of a quantile could give another seal on another machine.
        below=round(score.mean - score.low, 9),
        above=round(score.high - score.mean, 9),
        simulated=source.simulated,
        start=None if start == source.score.anchor else start,
    )


def holds_same_work(store: Store, digest: str, campaign: Campaign) -> bool:
    """Tells whether a stored campaign has the same outputs as this one.

    Scores and other fields may differ, and either may have tasks that the other lacks.
    """
    if digest == campaign.digest:
        return True
    shared = (one for one in store.submissions(digest) if one.key in campaign.submissions)
    same = (one.same_work(campaign.submissions[one.key]) for one in shared)
    return next(same, False) and all(same)


def suggest_extension(store: Store, protocol: Protocol, campaigns: Sequence[Campaign]) -> list[Notice]:
    """Warns where a fresh comparison is of campaigns that have only grown since the same judge compared them."""
    sizes = {one.digest: one.size for one in store.campaigns()}
    for name, _, other in () if protocol.amends or not protocol.judges else reversed(comparison_entries(store)):
        sides = list(zip((other.baseline or "", other.candidate), campaigns, strict=True))
        grown = all(sizes.get(digest, 0) < len(campaign.submissions) for digest, campaign in sides)
        alike = grown and not other.bridge and not instrument_changes(other, protocol)
        if alike and all(holds_same_work(store, *side) for side in sides) and store.has_verdicts(store.sealed(name)):
            extends = setting("extends", quote(name), app=f"“Add more tasks” on the Results of {name}")
            message = f"{name} has judged some of these duels already. Starting afresh raises the chance of a false "
            return [Notice("extension_suggested", message + "result, and pays for them again. Use " + extends + ".")]
    return []


def with_direct_duel(store: Store, found: Comparison, warnings: Sequence[Notice]) -> list[Notice]:
    """Puts the result of a direct duel in place of the warning that asks for one."""
    protocol = found.detail.protocol
    lineage = lineage_in(store)
    if link := lineage.replaced_link(found.name):
        message = f"This is a direct duel of the two ends of {link}'s chain. Once complete, it replaces the sum there."
        return [*warnings, Notice("direct_duel", message)]
    if (duel := lineage.direct_duel(found.name)) is None:
        return list(warnings)
    score = Figures(protocol.width).estimate(score_from(duel, lineage.links_to(found)[0].score.anchor), signed=False)
    message = f"The direct duel {duel.name} gives {score}, which replaces this summed score in the chain."
    return [*(one for one in warnings if one.code != "long_chain"), Notice("direct_duel", message)]
