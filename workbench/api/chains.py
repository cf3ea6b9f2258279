"""Releases in their chains: the chain that ends in one comparison, and the workspace's whole history."""

from collections.abc import Callable
from pathlib import Path

from workbench.jobs import own_findings
from workbench.sealing.chains import comparison_entries, lineage_in
from workbench.store import Store
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Chain, History, chain_of, history_of
from workbench.studies.lineage import Lineage, parent_link
from workbench.studies.scoring import Scoring


def chain_ending_in(folder: Path, found: Comparison) -> Chain:
    """Follows a comparison back through those that it continues, and returns them as a chain.

    Only the comparisons that it may continue are analysed.
    """
    with Store(folder, create=False) as store:
        lineage = lineage_in(store)
        return chain_of(lineage.links_to(found), lineage)


def chain_through(folder: Path, found: Comparison, findings: Callable[[str], Comparison]) -> Chain:
    """Returns a comparison's chain, carried on through the newest of the releases that continue it."""
    with Store(folder, create=False) as store:
        lineage = Lineage(comparison_entries(store), findings)
    reached = {found.name: found.seal}
    for entry in lineage.entries.values():
        link = parent_link(entry.protocol)
        if (link and link.seal in reached.values()) or lineage.replaced_link(entry.name) in reached:
            reached[entry.name] = entry.seal
    every = (lineage.links_to(findings(name)) for name in reversed(reached))
    return chain_of(next(links for links in every if any(link.name == found.name for link in links)), lineage)


def history_in(store: Store) -> History:
    """Analyses every comparison and scoring in the workspace, and arranges them as a history."""
    found = [own_findings(store, store.sealed(one.name)) for one in store.studies("comparison", "scoring")]
    comparisons = [one for one in found if isinstance(one, Comparison)]
    return history_of(comparisons, [one for one in found if isinstance(one, Scoring)])
