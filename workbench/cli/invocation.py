"""Taking a job from its quote, through the user's consent, to its result."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from workbench.cli.progress import Meter
from workbench.cli.terminal import DONE, UNFINISHED, ask, can_ask, say, show_result
from workbench.errors import WorkbenchError, count
from workbench.messages import flag_of
from workbench.protocol import Frozen, Sealed
from workbench.settings import Option, RunOptions
from workbench.settings.options import COMPARISONS, RUNS

if TYPE_CHECKING:
    from workbench.api.types import Job, Quote, StudyFindings

Made = TypeVar("Made", bound="Job")
_WITH_DETAILS = (*(one for one in RUNS if one != "watch"), "rank", "show", "history", "labels", "example")


class TerminalSettings(Frozen):
    """The settings that only the command line has."""

    seal_file: Annotated[
        str | None,
        Option((*COMPARISONS, "rank"), "FILE", "Write the seal and the protocol to a file that you can commit."),
    ] = None
    yes: Annotated[bool, Option((*RUNS, "rank", "seal"), None, "Agree to paid calls.")] = False
    details: Annotated[
        bool, Option(_WITH_DETAILS, None, "Print every figure, such as the seal, other scales and each category.")
    ] = False


def warn_before_paying(studies: Sequence[Sealed]) -> None:
    """Says the studies' warnings where a remote judge is to be asked, while there is still time to save the money."""
    if any(judge.remote for sealed in studies for judge in sealed.protocol.judges):
        for message in dict.fromkeys(notice.message for sealed in studies for notice in sealed.notices):
            say(f"! {message}")


class Invocation:
    """The flags that only the command line has, taken out of those that go to the API."""

    def __init__(self, flags: dict[str, Any]) -> None:
        from workbench.api.running import keys_from_parent
        from workbench.api.workspace import workspace_folder

        self.values = dict(flags)
        self.folder = workspace_folder(self.values.pop("workspace"))
        self.as_json = bool(self.values.pop("json"))
        self.details = bool(self.values.pop("details", None))
        self.agreed = bool(self.values.pop("yes", None))
        self.seal_file = self.values.pop("seal_file", None)
        self.values["keys"] = keys_from_parent()

    def probed(self, make: Callable[[dict[str, Any]], Made]) -> Made:
        """Makes a job, with the user's consent to its probes and a meter while they run."""
        with Meter("Probing") as meter:
            allow = self.values.get("allow_probes") or ask
            return make(self.values | {"allow_probes": allow, "probe_progress": meter.count})

    def draft(self, make: Callable[[dict[str, Any]], "Job"]) -> "Job":
        """Makes a job that has yet to be sealed, and says what would be."""
        from workbench.presentation.facts import aligned
        from workbench.presentation.gate import lineage_facts
        from workbench.presentation.protocol import draft_facts, held_facts

        job = self.probed(make)
        if job.draft and not job.draft.stored:
            facts = draft_facts(job.sealed, job.draft.redactions) + held_facts(job.sealed.protocol, job.draft.held)
            facts += lineage_facts(job.sealed, job.draft.changes, job.draft.attempts)
            say("\n".join(aligned(facts)))
        return job

    def store(self, job: "Job") -> None:
        """Stores the job, and writes the seal file if one was asked for."""
        from workbench.api.sealing import write_seal_file

        if self.seal_file:
            write_seal_file(job.sealed, self.seal_file)
        job.store()

    def run(self, job: "Job") -> "StudyFindings":
        """Gets the user's consent, then stores and runs the job."""
        from workbench.api.running import quote_beyond_batches

        job.check()
        if job.pending:
            if job.draft:
                warn_before_paying([job.sealed])
            quote, batched = quote_beyond_batches(job)
            if batched:
                say(f"To collect: a batch of {count(batched, 'request')}. Any that failed there are asked again.")
            self.consent(quote, job.options)
        self.store(job)
        with Meter("Judging") as meter:
            job.options = job.options.model_copy(update={"progress": meter})
            return job.run()

    def consent(self, quote: "Quote", options: RunOptions) -> None:
        """Shows the quote, and raises unless the calls are free or the user agrees to pay."""
        from workbench.api.running import limits_sentence

        limits = limits_sentence(options)
        kept = [one for one in ("budget", "max_calls") if getattr(options, one) != self.values.get(one)]
        if kept:
            flags = " or ".join(map(flag_of, kept))
            limits += f" Limits set in the app hold until they are changed there; {flags} replaces them for one run."
        offer = f"{quote} {limits}" if quote.paid or kept else str(quote)
        if self.agreed or not quote.paid:
            say(f"To ask: {offer}\n")
        elif not can_ask():
            raise WorkbenchError("not_confirmed", f"This needs {offer} Agree with --yes. Nothing was stored or spent.")
        elif not ask(f"To ask: {offer}"):
            raise WorkbenchError("not_confirmed", "Not agreed to. Nothing was stored or spent.")

    def finish(self, job: "Job", result: "StudyFindings") -> int:
        """Prints the result, and returns the exit status."""
        show_result(result, self.as_json, self.details)
        return DONE if job.finished else UNFINISHED
