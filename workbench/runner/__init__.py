"""The one runner: it answers whatever trials are unanswered, live, by batch or from a file of replies."""

from workbench.progress import Progress
from workbench.runner.control import RunStatus, keys_from_parent, request_stop, start_detached, status
from workbench.runner.options import RunResult
from workbench.runner.preflight import check_ready, test_connection
from workbench.runner.quoting import Quote, quote
from workbench.runner.requests import request_body, unanswered
from workbench.runner.running import run
from workbench.settings import RunOptions

__all__ = [
    "Progress",
    "Quote",
    "RunOptions",
    "RunResult",
    "RunStatus",
    "check_ready",
    "keys_from_parent",
    "quote",
    "request_body",
    "request_stop",
    "run",
    "start_detached",
    "status",
    "test_connection",
    "unanswered",
]
