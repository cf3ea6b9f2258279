"""Refuses an extension that would not be the next look at the same protocol."""

from contextlib import suppress

from workbench.errors import WorkbenchError
from workbench.messages import joined, setting
from workbench.protocol import Judge, Protocol, Sealed
from workbench.sealing.assembly import given_rubric
from workbench.sealing.carrying import sealed_settings, with_judges_of
from workbench.sealing.chains import lineage_in
from workbench.sealing.looks import latest_look
from workbench.sealing.terms import users_terms
from workbench.settings import Settings, build_jury
from workbench.settings.model import GATE_SETTINGS
from workbench.settings.rubrics import current_wording
from workbench.store import Store
from workbench.studies import family_of
from workbench.studies.lineage import same_judges
from workbench.studies.results import how_to_finish

_COMPARED_APART = {"sample", "rubric_text", "anchor", "criterion"}


def refusal(parent: Sealed, why: str) -> WorkbenchError:
    return WorkbenchError("bad_extension", f"{parent.name} cannot be extended: " + why)


def check_parent(store: Store, parent: Sealed) -> None:
    """Refuses to extend a study that is no finished comparison by duels."""
    protocol, amend = parent.protocol, setting("amends", parent.name, app="an amendment")
    if family_of(protocol) != "comparison" or not protocol.judges:
        raise refusal(parent, "it is no comparison by duels.")
    if protocol.bridge:
        raise refusal(parent, "it is a bridge, which asks another's questions. To add tasks, use " + amend + ".")
    state = lineage_in(store).findings(parent.name).state
    if state == "stopped_early":
        how = "Use " + amend + " without " + setting("stop_early") + ", which keeps its verdicts, and extend that."
        raise refusal(parent, "it stopped early. " + how)
    if state != "complete":
        raise refusal(parent, "it is unfinished. " + how_to_finish(parent.name, protocol.by_people) + " first.")


def check_latest(store: Store, parent: Sealed) -> None:
    look, name = latest_look(store, parent)
    if name != parent.name:
        raise refusal(parent, f"{name} follows it as look {look}, and only the latest look can be. Extend that one.")


def check_settings(store: Store, parent: Sealed, settings: Settings) -> tuple[Judge, ...]:
    """Refuses any setting that is given and differs from the parent's. Returns the judges, at today's address."""
    old = parent.protocol
    if settings.amends:
        raise refusal(parent, setting("amends") + " is given too. Extend a comparison or amend it, but not both.")
    if settings.probe != old.probes:  # commands are never run on the word of a stored protocol
        raise refusal(parent, "the probes must be its own. Give them again, with " + setting("probe") + ".")
    judges = old.judges if old.imported and not settings.judge else build_jury(with_judges_of(parent, settings))
    terms = users_terms(store, parent)
    values = sealed_settings(old) | {"scale": old.scale, "redact": terms.given, "no_redact": terms.kept}
    theirs = Settings.model_validate(values)
    compared = {*values, *GATE_SETTINGS.values()} - _COMPARED_APART - ({"repeats"} if old.draws > 1 else set())
    differs = {name: _differ(settings, theirs, name) for name in sorted(compared & settings.model_fields_set)}
    rubric = given_rubric(settings)
    differs |= {
        "judge": not same_judges(old, old.model_copy(update={"judges": judges})),
        "rubric": rubric is not None and current_wording(rubric) != current_wording(old.rubric),
        "criterion": not set(settings.criterion) <= set(old.criteria or ()),
        "rubric_criteria": settings.rubric_criteria and not old.criteria,
        "anchor": settings.anchor is not None and not _is_anchor(old, settings.anchor),
        "same_judge": settings.same_judge and not old.same_scorer,
        "verdicts": settings.verdicts is not None and not old.imported,
        "rescored": settings.rescored is not None and old.rescored is None,
    }
    if names := [setting(name) for name, true in differs.items() if true]:
        message = " would change its protocol, which an extension keeps. Leave that out, or amend it instead."
        raise refusal(parent, joined(" and ", names) + message)
    return judges


def _differ(mine: Settings, theirs: Settings, name: str) -> bool:
    given, sealed = getattr(mine, name), getattr(theirs, name)
    return set(given) != set(sealed) if name in ("redact", "no_redact") else bool(given != sealed)


def _is_anchor(protocol: Protocol, given: float | str) -> bool:
    if (anchor := protocol.anchor) is None:
        return False
    if link := anchor.parent or anchor.replaces:
        return given == link.name
    with suppress(ValueError):
        return float(given) == anchor.value
    return False
