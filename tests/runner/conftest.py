import re
from typing import NamedTuple

import pytest

from tests.judges.conftest import server  # noqa: F401
from workbench import runner
from workbench.campaign import Campaign, Submission
from workbench.digest import digest
from workbench.prompts import WORDING
from workbench.protocol import Item, Judge, Protocol, Sealed
from workbench.runner import batch, retry
from workbench.store import Store
from workbench.trial import SIDES, Sitting


class Study(NamedTuple):
    """A stored comparison whose task `n` has the brief `Task n.`, and the work `old n` and `new n`."""

    store: Store
    sealed: Sealed
    sitting: Sitting

    def run(self, **options):
        return runner.run(*self, runner.RunOptions(**options))

    @property
    def outcomes(self):
        return self.store.outcomes(self.sitting.id)

    @property
    def calls(self):
        return list(self.store.calls(self.sitting.id))

    @property
    def unanswered(self):
        return runner.unanswered(self.sealed, self.sitting, self.outcomes)


def task_of(user):
    return int(re.search(r"Task (\d+)\.", user)[1])


def new_wins(system, user, form):
    return "A_clear" if re.search(r"(old|new) \d", user)[1] == "new" else "B_clear"


def codes(result):
    return [notice.code for notice in result.notices]


def judge(spec, **settings):
    provider, _, model = spec.partition(":")
    return Judge(label=spec, provider=provider, model=model or None, **settings)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(batch, "FIRST_POLL", 0.005)


@pytest.fixture
def study(home):
    with Store(home) as store:

        def make(*judges, tasks=4, swapped=False, loaded=False, **settings):
            campaigns = [
                Campaign.of(
                    word,
                    (Submission(task_id=str(n), prompt=f"Task {n}.", output=f"{word} {n}") for n in range(tasks)),
                )
                for word in (("new", "old") if swapped else ("old", "new"))
            ]
            items = [
                Item(key=key, task_id=key, cluster=key, baseline=key, candidate=key, rank=n, first=SIDES[n % 2])
                for n, key in enumerate(map(str, range(tasks)))
            ]
            records = [item.to_record() for item in items]
            defaults = {"rubric": "Be right.", "orders": "both", "draws": 1, "aggregate": "mean", "seed": 0}
            protocol = Protocol(
                study="duel",
                baseline=campaigns[0].digest,
                candidate=campaigns[1].digest,
                attachments={"items": digest(records)},
                judges=tuple(judge(one) if isinstance(one, str) else one for one in judges),
                prompts=dict(WORDING),
                target_role="assistant",
                redact=(),
                max_project_chars=1000,
                range=(0, 100),
                scale=(0, 2, 5, 10),
                repeats=0,
                **defaults | settings,
            )
            sealed = Sealed(
                name=f"study-{len(store.studies())}",
                text=protocol.text,
                attachments={"items": records},
                baseline_name=campaigns[0].name,
                candidate_name=campaigns[1].name,
                created="2026-01-01T00:00:00+00:00",
                loaded=loaded,
            )
            for campaign in campaigns:
                store.add_campaign(campaign)
            store.add_study(sealed, [sitting := store.new_sitting(1)])
            return Study(store, sealed, sitting)

        yield make
