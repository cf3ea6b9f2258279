"""How a study is run, and where its probes run. None of this is sealed, and no protocol file can set it."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, model_validator

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.progress import Progress
from workbench.protocol import Frozen
from workbench.settings.jury import check_address, check_key_variable, is_variable_name
from workbench.settings.model import SERVER_ADDRESS, SERVER_KEY
from workbench.settings.options import PROBED, RUNS, STUDIES, Option, as_mapping, numbers_like

MOST_CONCURRENCY = 1024

_QUOTED = (*RUNS, "seal", "plan")
_LATER = ("run", "watch")
_SANDBOXED = (*PROBED, "app")
_UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _headers(value: Any) -> Any:
    """Reads `NAME=VARIABLE` texts. The error never repeats one, since a user may have given the secret itself."""
    with suppress(ValueError, TypeError):
        headers = dict(as_mapping(value))
        if all(re.fullmatch(r"[\w-]+", name, re.ASCII) and is_variable_name(one) for name, one in headers.items()):
            return headers
    raise ValueError("it takes NAME=VARIABLE, as in X-Api-Key=GATEWAY_KEY, where the variable holds the header's value")


class RunOptions(Frozen):
    """The limits of one run, and the way that its requests travel."""

    concurrency: Annotated[
        int | None,
        Option(RUNS, "N", "The most calls in flight for each judge. Default: 16, and 1 for Ollama.", "Calls at a time"),
    ] = Field(default=None, ge=1, le=MOST_CONCURRENCY, strict=True)
    max_calls: Annotated[
        int | None, Option(RUNS, "N", "Make no more calls than this; retries count.", "Most calls")
    ] = Field(default=None, ge=0, strict=True)
    budget: Annotated[float | None, Option(RUNS, "USD", "Spend no more than this.", "Budget in US dollars")] = Field(
        default=None, ge=0, strict=True
    )
    price: Annotated[
        tuple[NonNegativeFloat, NonNegativeFloat] | None,
        numbers_like("IN,OUT"),
        Option(
            _QUOTED,
            "IN,OUT",
            "US dollars for a million input and output tokens of live calls.",
            "Dollars a million tokens",
            "str | tuple[float, float] | list[float]",
        ),
    ] = None
    timeout: Annotated[float, Option(RUNS, "SECONDS", "How long to wait for each call.")] = Field(
        default=300.0, gt=0, strict=True
    )
    batch: Annotated[bool, Option(_QUOTED, None, "Use the vendor's batch API, at half price.", "Send as a batch")] = (
        False
    )
    wait: Annotated[bool, Option(RUNS, None, "Wait for batches to end after submitting them.")] = True
    export_requests: Annotated[
        _UserPath | None, Option(RUNS, "FILE", "Write the unanswered requests as an OpenAI batch file.", None, "File")
    ] = None
    import_replies: Annotated[
        _UserPath | None, Option(RUNS, "FILE", "Take the replies to exported requests.", None, "File")
    ] = None
    base_url: Annotated[str | None, Option(_LATER, "URL", SERVER_ADDRESS, "Address")] = None
    api_key_env: Annotated[str | None, Option(_LATER, "VAR", SERVER_KEY, "Environment variable with the key")] = None
    header: Annotated[
        Mapping[str, str],
        BeforeValidator(_headers),
        Option(
            (*RUNS, "app"),
            "NAME=VARIABLE",
            "Send the judge's server a header, whose value is in that environment variable.",
            accepts="str | Sequence[str] | Mapping[str, str]",
        ),
    ] = Field(default_factory=dict)
    keys: Annotated[
        Mapping[str, str],
        Option(RUNS, None, "API keys by judge. They live only in memory.", None, "Mapping[str, str]", python_only=True),
    ] = Field(default_factory=dict, repr=False)
    progress: Annotated[
        Callable[[Progress], object] | None,
        Option(
            RUNS,
            None,
            "Called a few times a second, in the calling thread, with how far the run has got.",
            accepts="Callable[[Progress], object]",
            python_only=True,
        ),
    ] = Field(default=None, repr=False)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.batch and self.by_file:
            files = setting("export_requests") + " or " + setting("import_replies")
            raise WorkbenchError("bad_option", setting("batch") + " cannot be combined with " + files + ".")
        if self.base_url is not None:
            check_address(self.base_url)
        if self.api_key_env is not None:
            check_key_variable(self.api_key_env)
        return self

    @property
    def by_file(self) -> bool:
        """Whether files stand in for the servers, so that no remote judge is called."""
        return self.export_requests is not None or self.import_replies is not None


def _paths(value: Any) -> Any:
    values = [value] if isinstance(value, str | os.PathLike) else value
    if not isinstance(values, list | tuple):
        return values
    return [os.fspath(one) if isinstance(one, os.PathLike) else one for one in values]


class ProbeSetup(Frozen):
    """The operator's side of probing."""

    probe_mount: Annotated[
        tuple[str, ...],
        BeforeValidator(_paths),
        Option(_SANDBOXED, "PATH", "Show a toolchain to the probes, read-only.", accepts="File | Sequence[File]"),
    ] = ()
    probe_timeout: Annotated[float, Option(_SANDBOXED, "SECONDS", "The time for each probe.")] = 60.0
    probe_memory: Annotated[int, Option(_SANDBOXED, "MB", "The memory for each probe.")] = 2048
    sandbox_command: Annotated[
        str | None, Option(_SANDBOXED, "COMMAND", "A sandbox in place of bubblewrap; {copy} stands for the folder.")
    ] = None
    unsandboxed: Annotated[
        bool, Option(_SANDBOXED, None, "Accept that the submissions' code runs with all your rights.")
    ] = False
    probe_progress: Annotated[
        Callable[[int, int], Any] | None,
        Option(
            PROBED,
            None,
            "Called with the number of submissions probed, and their total.",
            accepts="Callable[[int, int], object]",
            python_only=True,
        ),
    ] = None


class ProtocolFile(Frozen):
    """A file of settings, and the user's consent to run the probes in it."""

    protocol: Annotated[
        Path | None, Option((*STUDIES, "app"), "FILE", "A TOML file of settings. Those given here win.", None, "File")
    ] = None
    allow_probes: Annotated[
        bool | Callable[[str], bool],
        Option(_SANDBOXED, None, "Agree to run the probes of the protocol file.", None, "bool | Callable[[str], bool]"),
    ] = False
