"""A study on its way to being run. Making a job stores nothing, so that the user can see the quote and decline."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from workbench import runner
from workbench.absent_text import ForgottenError
from workbench.campaign import SubmissionLookup
from workbench.errors import Notice
from workbench.protocol import Sealed
from workbench.runner import Quote, RunOptions
from workbench.runner.control import RunFiles
from workbench.runner.limits import note_limits, with_standing_limits
from workbench.sealing import Draft, store_draft
from workbench.sealing.surroundings import Found, with_surroundings
from workbench.settings import Choices
from workbench.store import Store
from workbench.studies import study_of
from workbench.studies.audits.card import audits_bearing_on
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.results import StudyFindings
from workbench.trial import Outcome, Sitting, Trial


def own_findings(store: Store, sealed: Sealed) -> StudyFindings:
    """Computes a study's findings from its own calls alone, which is enough for a list of many."""
    return study_of(sealed).analyse(sealed, store.log(sealed))


def audits_of(store: Store, found: Comparison) -> list[Audit]:
    """Returns the findings of the audits that bear on a comparison, oldest first."""
    studies = [(entry.name, entry.protocol) for entry in store.studies()]
    return audits_bearing_on(found, studies, lambda name: own_findings(store, store.sealed(name)))


def findings_of(store: Store, sealed: Sealed, notices: Sequence[Notice] = ()) -> StudyFindings:
    """Computes a stored study's findings. `notices` say how a run has just ended, and lead its warnings."""
    return led_by(notices, with_surroundings(store, sealed, own_findings(store, sealed)))


def led_by(notices: Sequence[Notice], found: Found) -> Found:
    """Puts these notices before the findings' own warnings."""
    return replace(found, warnings=[*notices, *found.warnings])


@dataclass
class Job:
    """One sitting of a study, with the options to run it."""

    folder: Path
    sealed: Sealed
    sitting: Sitting
    options: RunOptions
    draft: Draft | None = None
    """Until it is stored."""
    finished: bool = False

    def __post_init__(self) -> None:
        self.options = with_standing_limits(self.folder, self.sealed, self.options)

    @classmethod
    def of(cls, draft: Draft, choices: Choices) -> Self:
        options, settings = choices.options, choices.settings
        if draft.sealed.loaded:  # the same study came in a bundle, and the user has now named its server
            options = options.model_copy(update={"base_url": settings.base_url, "api_key_env": settings.api_key_env})
        return cls(choices.folder, draft.sealed, draft.sitting, options, draft)

    @cached_property
    def pending(self) -> list[Trial]:
        """The trials that have no final answer yet."""
        outcomes: Sequence[Outcome]
        if self.draft and not self.draft.stored:
            outcomes = [Outcome(*call.trial, call.verdict.value) for call in self.draft.calls]
        else:
            with Store(self.folder, create=False) as store:
                outcomes = store.outcomes(self.sitting.id)
        return runner.unanswered(self.sealed, self.sitting, outcomes)

    def parts(self) -> Sequence["Job"]:
        """Lists the jobs that ask its questions: itself, unless it is a series."""
        return [self]

    def _lookup(self, store: Store) -> SubmissionLookup:
        return self.draft.lookup if self.draft else store.submission

    def quote(self, trials: Sequence[Trial] | None = None) -> Quote:
        """Estimates the calls and the price of these trials, by default of those still to be asked."""
        with Store(self.folder, create=False) as store:
            forgotten = () if self.draft and not self.draft.stored else store.forgotten_items(self.sealed.name)
            asked = [one for one in (self.pending if trials is None else trials) if one.item not in forgotten]
            return runner.quote(self.sealed, asked, self._lookup(store), self.options)

    def request(self, trial: Trial) -> dict[str, Any]:
        """Returns exactly what the judge would be sent."""
        with Store(self.folder, create=False) as store:
            return runner.request_body(self.sealed, trial, self._lookup(store))

    def require_text(self) -> None:
        """Refuses a study whose text a bundle left out, before anything is stored."""
        for trial in self.pending:
            with suppress(ForgottenError):
                self.request(trial)
                return

    def check(self) -> None:
        """Raises where the run could not begin, as for want of a key."""
        if self.pending or self.options.by_file:
            runner.check_ready(self.sealed, self.options, {trial.judge for trial in self.pending})

    def store(self) -> None:
        """Stores the study, or its new sitting, if that is still to do."""
        with Store(self.folder) as store:
            if self.draft:
                store_draft(store, self.draft)
                self.draft = None  # the campaigns can be large
                self.sitting = store.sittings(self.sealed)[0]
            elif store.owner_of(self.sitting.id) is None:
                with RunFiles(store, self.sealed).exclusive():  # a refused run must leave no empty sitting
                    store.add_sitting(self.sealed, self.sitting)

    def result(self, notices: Sequence[Notice] = ()) -> StudyFindings:
        with Store(self.folder, create=False) as store:
            return findings_of(store, self.sealed, notices)

    def run(self) -> StudyFindings:
        self.check()
        self.store()
        note_limits(self.folder, self.sealed, self.options)
        with Store(self.folder) as store:
            outcome = runner.run(store, self.sealed, self.sitting, self.options)
        result = self.result(outcome.notices)
        self.finished = outcome.finished and not (self.sealed.protocol.by_people and result.state != "complete")
        return result
