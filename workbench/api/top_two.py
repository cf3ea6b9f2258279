"""The direct duel of a ranking's top two candidates, under the ranking's settings."""

import os
from pathlib import Path
from typing import cast

from workbench.api.amending import Amendable, settings_to_amend
from workbench.errors import WorkbenchError
from workbench.jobs import own_findings
from workbench.messages import command, setting
from workbench.protocol import Judge
from workbench.settings import Keywords, given
from workbench.store import Store
from workbench.studies import family_of
from workbench.studies.ranking import Ranking

_ABOUT_THE_BASELINE = {"amends": None, "anchor": None, "rescored": None, "same_judge": False, "predict": ()}
_REPLACED_BY = {
    "judge": ("verdicts",),
    "rubric_text": ("rubric",),
    "criterion": ("rubric_criteria",),
    "tolerance": ("require",),
}


def is_ranking(folder: Path, source: object) -> bool:
    """Tells whether a source names a stored ranking. A file or folder of the same name comes first."""
    if not isinstance(source, str) or os.path.exists(source):  # noqa: PTH110
        return False
    with Store(folder, create=False) as store:
        return store.current_name(source) is not None and family_of(store.sealed(source).protocol) == "ranking"


def top_two(folder: Path, name: str) -> Amendable:
    """Recovers a ranking's settings, with the runner-up as the baseline and the leader as the candidate."""
    if not is_ranking(folder, name):
        raise WorkbenchError("unknown_name", f"There is no ranking named {name!r}.")
    with Store(folder, create=False) as store:
        found = cast(Ranking, own_findings(store, store.sealed(name)))
    if found.state != "complete" or found.top_two is None:
        message = f"{name} has no top two until it is finished. Go on with " + command("run", name) + "."
        raise WorkbenchError("no_top_two", message)
    leader, second = (settings_to_amend(folder, one.name) for one in found.top_two)
    sides = {"baseline": second.campaigns["candidate"], "candidate": leader.campaigns["candidate"]}
    return leader._replace(settings=leader.settings.model_copy(update=_ABOUT_THE_BASELINE), campaigns=sides)


def duel_values(start: Amendable, values: Keywords) -> dict[str, object]:
    """Puts the ranking's settings beneath those that are given. A protocol file replaces them all."""
    chosen = given(values)
    if "protocol" in chosen:
        return chosen
    if start.sealed.protocol.probes and "probe" not in chosen:
        message = "The ranking ran probes, and stored commands are never run. Give them again with "
        raise WorkbenchError("bad_setting", message + setting("probe") + " or " + setting("protocol") + ".")
    kept = {name: getattr(start.settings, name) for name in start.settings.model_fields_set}
    kept["judge"] = [_as_setting(judge, chosen) for judge in start.judges]
    return {
        name: value for name, value in kept.items() if chosen.keys().isdisjoint(_REPLACED_BY.get(name, ()))
    } | chosen


def _as_setting(judge: Judge, chosen: Keywords) -> dict[str, object]:
    server = {name: getattr(judge, name) for name in ("base_url", "api_key_env") if name not in chosen}
    spec = f"{judge.provider}:{judge.model}" if judge.model else judge.provider
    return {"spec": spec, "options": judge.options.model_dump(exclude_defaults=True), **server}
