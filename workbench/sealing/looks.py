"""Counts the looks at a gain. Adding or redrawing tasks until the answer is clear would find winners by chance."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.protocol import Item, Protocol, Sealed
from workbench.sealing.amendment import ancestry, stored_ancestors
from workbench.sealing.assembly import revised
from workbench.store import Store
from workbench.studies import family_of


def latest_look(store: Store, sealed: Sealed) -> tuple[int, str]:
    """Returns the latest look among all that amend or extend the same first comparison, and that look's name."""

    def root(seal: str, protocol: Protocol) -> str:
        return [seal, *(link.seal for link, _ in ancestry(store, protocol.parent))][-1]

    own = root(sealed.seal, sealed.protocol)
    later = [one for one in store.studies() if one.protocol.look and root(one.seal, one.protocol) == own]
    looks = [(sealed.protocol.look or 1, sealed.name), *((one.protocol.look or 1, one.name) for one in reversed(later))]
    return max(looks, key=lambda look: look[0])


def with_look(store: Store, protocol: Protocol, items: Sequence[Item]) -> Protocol:
    """Gives an amendment its parent's look, or the next if it changes the tasks, sample or seed after verdicts."""
    parents = stored_ancestors(store, protocol.amends)[:1]
    if not (parents and protocol.amends and family_of(protocol) == family_of(parents[0].protocol) == "comparison"):
        return protocol
    parent, old = parents[0], parents[0].protocol
    same = (old.seed, old.sample) == (protocol.seed, protocol.sample) and {one.key for one in items} == {*parent.items}
    again = protocol.amends.had_verdicts and not same
    return revised(protocol, look=latest_look(store, parent)[0] + 1 if again else old.look)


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
