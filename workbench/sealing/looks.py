"""Counts the looks at a gain. Adding or redrawing tasks until the answer is clear would find winners by chance."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.protocol import Item, Protocol, Sealed
from workbench.sealing.amendment import ancestry, stored_ancestors
from workbench.sealing.assembly import revised
from workbench.store import Store, StudyEntry
from workbench.studies import family_of


def _related(store: Store, sealed: Sealed) -> list[StudyEntry]:
    """Lists the studies that amend or extend the same first comparison, with that one, the newest first."""

    def root(seal: str, protocol: Protocol) -> str:
        return [seal, *(link.seal for link, _ in ancestry(store, protocol.parent))][-1]

    own = root(sealed.seal, sealed.protocol)
    return [one for one in reversed(store.studies()) if root(one.seal, one.protocol) == own]


def latest_look(store: Store, sealed: Sealed) -> tuple[int, str]:
    """Returns the latest look that the workspace holds of a comparison, and that look's name."""
    later = ((one.protocol.look or 1, one.name) for one in _related(store, sealed))
    return max([(sealed.protocol.look or 1, sealed.name), *later], key=lambda look: look[0])


def _next_look(store: Store, sealed: Sealed) -> int:
    """Returns the number of a comparison's next look. One that had verdicts counts even if it was deleted."""
    looks = {one.seal: one.protocol.look or 1 for one in _related(store, sealed)}
    for record in sorted(store.absent_attempts(), key=lambda record: record.began):
        if record.amends in looks:
            looks[record.seal] = record.look
    return max(looks.values()) + 1


def with_look(store: Store, protocol: Protocol, items: Sequence[Item]) -> Protocol:
    """Gives a comparison its parent's look, or the next if it changes the tasks, sample or seed after verdicts."""
    parents = [one for one in stored_ancestors(store, protocol.parent) if family_of(one.protocol) == "comparison"]
    if not (parents and protocol.parent and family_of(protocol) == "comparison"):
        return protocol
    parent, old = parents[0], parents[0].protocol
    same = (old.seed, old.sample) == (protocol.seed, protocol.sample) and {one.key for one in items} == {*parent.items}
    again = protocol.extends or (protocol.parent.had_verdicts and not same)
    return revised(protocol, look=_next_look(store, parent) if again else old.look)


def check_look(protocol: Protocol) -> None:
    if protocol.ranked_among and protocol.stop_early:
        message = " does not allow for the other candidates of this comparison's ranking. Leave it out."
        raise WorkbenchError("bad_setting", setting("stop_early") + message)
    if protocol.look and protocol.stop_early:
        message = f" holds only for a first look at the gain, and this is look {protocol.look}. Leave it out."
        raise WorkbenchError("bad_setting", setting("stop_early") + message)


def arranged_as_parent(store: Store, protocol: Protocol, items: Sequence[Item]) -> list[Item] | None:
    """Keeps a later look's seats and repeats in an amendment of it. An extension has others than a fresh seal gives."""
    for parent in stored_ancestors(store, protocol.amends)[:1]:
        old, by_key = parent.protocol, {item.key: item for item in items}
        asked = [{key: one.needs_duel for key, one in own.items()} for own in (parent.items, by_key)]
        if old.look and (old.seed, old.repeats) == (protocol.seed, protocol.repeats) and asked[0] == asked[1]:
            return [
                replace(by_key[key], first=one.first, rank=one.rank, repeated=one.repeated)
                for key, one in parent.items.items()
            ]
    return None
