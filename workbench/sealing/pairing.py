"""Pairs two campaigns' submissions into items, samples them, and puts them in a seeded order."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.blinding import distinct
from workbench.campaign import Campaign, Submission
from workbench.digest import shuffled
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.messages import in_app, setting
from workbench.protocol import Item
from workbench.trial import SIDES, Side

Groups = dict[str, list[Submission]]


class Pairing(NamedTuple):
    items: list[Item]
    unpaired: int
    notices: list[Notice]


def _groups(campaign: Campaign, by: Callable[[Submission], str] = lambda submission: submission.task_id) -> Groups:
    groups = defaultdict(list)
    for submission in campaign.submissions.values():
        groups[by(submission)].append(submission)
    return dict(groups)


def _brief(submission: Submission) -> str:
    opening = submission.messages[0].content if submission.messages else submission.task_id
    return (submission.prompt or opening).strip()


def _opening(brief: str) -> str:
    return brief if len(brief) <= 40 else brief[:40] + "…"


def _named(tasks: Sequence[list[Submission]], derived: bool) -> str:
    """Lists tasks for a message. A made-up id tells the user nothing, so those tasks go by the start of their brief."""
    return some([repr(_opening(_brief(task[0]))) if derived else task[0].task_id for task in tasks], 20)


def pair(baseline: Campaign, candidate: Campaign, common_tasks: bool) -> Pairing:
    """Pairs the campaigns' submissions by task, and warns of tasks that only one has."""
    notices = []
    if baseline.derived_ids == candidate.derived_ids:
        old, new = _groups(baseline), _groups(candidate)
    else:
        old, new = _groups(baseline, _brief), _groups(candidate, _brief)
        notices.append(
            Notice("paired_by_prompt", "Only one campaign has task ids, so tasks are paired by their prompts.")
        )
    lacking = [task for key, task in old.items() if key not in new]
    extra = [task for key, task in new.items() if key not in old]
    if len(lacking) == len(old):
        raise WorkbenchError(
            "no_common_tasks",
            f"The campaigns have no task in common. {baseline.name} has {_named(lacking, baseline.derived_ids)}; "
            f"{candidate.name} has {_named(extra, candidate.derived_ids)}. Ids must match exactly. "
            + in_app(
                "If these are not the ids, name the id column with " + setting("field", "task_id=COLUMN") + ".",
                "Choose the Task id under columns and preview.",
            ),
        )
    if lacking:
        how = in_app(
            setting("common_tasks", True) + " leaves them out",
            "a box in step 1 leaves them out, when you seal or amend",
        )
        fate = "are left out." if common_tasks else "count as missing (" + how + ")."
        names = _named(lacking, baseline.derived_ids)
        notices.append(
            Notice("unpaired", f"Only in {baseline.name}: {count(len(lacking), 'task')} ({names}). Such tasks " + fate)
        )
    if extra:
        names = _named(extra, candidate.derived_ids)
        notices.append(
            Notice("unpaired", f"Only in {candidate.name}, and left out: {count(len(extra), 'task')} ({names}).")
        )
    uneven = [task for key, task in old.items() if key in new and len(task) != len(new[key])]
    if uneven:
        message = (
            f"The campaigns have different numbers of samples for {_named(uneven, baseline.derived_ids)}. Each sample "
            "is judged, and the fewer are used more than once."
        )
        notices.append(Notice("uneven_samples", message))
    items: list[Item] = []
    for key, task in old.items():
        if key in new or not common_tasks:
            named_by = new[key] if baseline.derived_ids and key in new else task
            items += _duels(named_by[0].task_id, task, new.get(key, []))
    return Pairing(items, len(lacking) + len(extra), notices)


def _duels(task_id: str, old: list[Submission], new: list[Submission]) -> Iterator[Item]:
    """Yields a task's duels. Several samples of a task become several duels in one cluster."""
    cluster, category = _grouping(task_id, [*old, *new])
    total = max(len(old), len(new))
    matched = [one.sample for one in old] == [one.sample for one in new] and old[0].sample is not None
    for index in range(total):
        baseline, candidate = old[index % len(old)], new[index % len(new)] if new else None
        yield Item(
            key=task_id if total == 1 else f"{task_id}#{baseline.sample if matched else index + 1}",
            task_id=task_id,
            cluster=cluster,
            category=category,
            baseline=baseline.key,
            candidate=candidate.key if candidate else None,
            baseline_score=baseline.score,
            candidate_score=candidate.score if candidate else None,
        )


def cluster_name(given: str) -> str:
    """Marks a cluster's name, so that the cluster `3` and a task `3` without one stay apart."""
    return f"cluster {given}"


def _grouping(task_id: str, submissions: Sequence[Submission]) -> tuple[str, str | None]:
    """Returns a task's cluster and category."""
    clusters, categories = distinct(s.cluster for s in submissions), distinct(s.category for s in submissions)
    return cluster_name(clusters[0]) if clusters else task_id, categories[0] if categories else None


def singles(campaign: Campaign) -> list[Item]:
    """Makes an item of every submission, for a study of one campaign."""
    items = []
    for task_id, task in _groups(campaign).items():
        cluster, category = _grouping(task_id, task)
        for one in task:
            key = task_id if len(task) == 1 else f"{task_id}#{one.sample or ''}"
            items.append(
                Item(
                    key=key,
                    task_id=task_id,
                    cluster=cluster,
                    category=category,
                    candidate=one.key,
                    candidate_score=one.score,
                )
            )
    return items


def submissions_of(item: Item, campaigns: Mapping[Side, Campaign]) -> list[Submission]:
    """Returns an item's submission on each side, or none where the candidate lacks the task."""
    if item.candidate is None:
        return []
    return [campaign.submissions[getattr(item, side)] for side, campaign in campaigns.items()]


def sample_of(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """Takes a seeded sample of whole tasks."""
    if size is None:
        return list(items)
    chosen = set(shuffled({item.task_id for item in items}, seed, "sample")[:size])
    return [item for item in items if item.task_id in chosen]


def arrange(items: Sequence[Item], seed: int, repeats: int, flip: bool = False) -> list[Item]:
    """Gives the items their ranks, repeats and first seats, and sorts them in the order of asking.

    `flip` turns the seats round, so that swapping the campaigns asks the very same questions.
    """
    by_key = {item.key: item for item in items}
    if len(by_key) < len(items):
        raise WorkbenchError("duplicate_id", "A task id with # in it clashes with another task's sample. Rename it.")
    ranked = shuffled(by_key, seed, "rank")
    ranks = {key: rank for rank, key in enumerate(sorted(ranked, key=lambda key: by_key[key].candidate is None))}
    asked = [key for key in ranked if by_key[key].needs_duel]
    repeated = set(asked[:repeats])
    # Alternating along a shuffle of its own balances the seats exactly, and nearly so in any sample.
    seats = {key: SIDES[(index + flip) % 2] for index, key in enumerate(shuffled(asked, seed, "seat"))}
    clusters = {name: place for place, name in enumerate(shuffled({item.cluster for item in items}, seed, "order"))}
    return [
        replace(item, rank=ranks[item.key], repeated=item.key in repeated, first=seats.get(item.key, item.first))
        for item in sorted(items, key=lambda item: (clusters[item.cluster], ranks[item.key]))
    ]
