"""Locks a study while it runs, and starts, watches and stops runs in a process of their own."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from workbench.digest import digest, short
from workbench.errors import WorkbenchError
from workbench.messages import flag_of, from_record, to_record
from workbench.output_files import atomic_write
from workbench.progress import Progress
from workbench.protocol import Sealed
from workbench.runner.preflight import check_ready
from workbench.runner.requests import unanswered
from workbench.settings import RunOptions
from workbench.store import Store
from workbench.store.batches import has_open_batch
from workbench.store.database import explained

Opening = Literal["again", "watch", "reset"]
"""How a new sitting is opened: plainly, by the watch, or by resetting the watch."""

_KEYS_ON_STDIN = "WORKBENCH_KEYS_ON_STDIN"
_LOCK_WAIT = 0.5  # `status` takes a free lock for an instant, to see that it is free.
_LAST_LINES = 10
_WINDOWS_DETACHED = 0x00000200 | 0x08000000
"""CREATE_NEW_PROCESS_GROUP and CREATE_NO_WINDOW: neither Ctrl-C nor closing the app's console reaches the run."""


@dataclass(frozen=True)
class RunStatus:
    """Whether a study is being run, and how far its latest run got."""

    running: bool
    progress: Progress | None
    """Of the latest run; None before it has begun."""
    messages: list[str]
    """Why the latest run ended as it did."""
    batched: bool = False
    """A batch is with a vendor, and has yet to be collected."""


class RunFiles:
    """A study's small files in the workspace's `runs` folder. None of them holds a result."""

    def __init__(self, store: Store, sealed: Sealed) -> None:
        self._name, self._workspace = sealed.name, store.folder
        stem = store.folder / "runs" / short(digest([sealed.name, sealed.seal]), 20)
        self.lock, self.launch = stem.with_suffix(".lock"), stem.with_suffix(".launch")
        self.state, self.log, self.stop = stem.with_suffix(".json"), stem.with_suffix(".log"), stem.with_suffix(".stop")

    def take(self, path: Path) -> FileLock:
        """Acquires a lock file, or raises that the study is being run already."""
        lock = FileLock(path, thread_local=False)
        with explained(self._workspace):
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(Timeout):
                lock.acquire(timeout=_LOCK_WAIT)
                return lock
        raise self.busy()

    def stop_requests(self) -> int:
        """Counts the requests to stop, each of which adds a byte to a file."""
        try:
            return self.stop.stat().st_size
        except FileNotFoundError:
            return 0

    def busy(self) -> WorkbenchError:
        return WorkbenchError("already_running", f"{self._name} is being run already. Wait for that run, or stop it.")

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Holds the study's lock for the length of a run."""
        lock = self.take(self.lock)
        try:
            if not _is_held(self.launch):  # A stop that was asked for during start-up still counts.
                self.stop.unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    def publish(self, progress: Progress, messages: Sequence[str] | None = None) -> None:
        """Writes the status file that other processes read.

        With messages, the run has ended. A run goes on even if this cannot be written.
        """
        records = None if messages is None else [to_record(message) for message in messages]
        with suppress(WorkbenchError), atomic_write(self.state) as file:
            file.write(json.dumps({"progress": asdict(progress), "messages": records}).encode())


def _is_held(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0.02, poll_interval=0.005):
            return False
    except Timeout:
        return True
    except OSError:  # a read-only workspace
        return False


def status(store: Store, sealed: Sealed) -> RunStatus:
    """Reads a study's locks and status file, or the log of a run that died before it wrote one."""
    files = RunFiles(store, sealed)
    running = _is_held(files.launch) or _is_held(files.lock)
    batched = has_open_batch(store, store.sitting_ids(sealed))
    try:
        state = json.loads(files.state.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        said = files.log.read_text("utf-8", "replace") if files.log.exists() and not running else ""
        return RunStatus(running, None, [line for line in said.splitlines() if line.strip()][-_LAST_LINES:], batched)
    messages = state["messages"]
    if messages is None:
        messages = [] if running else ["The run was cut off. Its replies so far are stored; run again to go on."]
    return RunStatus(running, Progress(**state["progress"]), [from_record(message) for message in messages], batched)


def request_stop(store: Store, sealed: Sealed) -> None:
    """Asks a run to stop, and returns at once. The run waits for its calls in flight, unless it is asked twice."""
    if status(store, sealed).running:
        with explained(store.folder), RunFiles(store, sealed).stop.open("ab") as file:
            file.write(b".")


def start_detached(
    store: Store, sealed: Sealed, options: RunOptions, opening: Opening | None = None, sample: int | None = None
) -> None:
    """Starts the command that a user would type, in a process that outlives this one."""
    sittings = () if opening else store.sittings(sealed)
    left = {trial.judge for sitting in sittings for trial in unanswered(sealed, sitting, store.outcomes(sitting.id))}
    check_ready(sealed, options, None if opening else left)
    files = RunFiles(store, sealed)
    command = [
        sys.executable,
        "-m",
        "workbench",
        "watch" if opening in ("watch", "reset") else "run",
        "--yes",
        "--workspace",
        str(store.folder),
    ]
    command += [*_flags(options, opening, sample), "--", sealed.name]
    # Held for as long as the child lives, since the child needs a moment to take the run's own lock.
    launch = files.take(files.launch)
    try:
        if _is_held(files.lock):
            raise files.busy()
        with explained(store.folder), files.log.open("wb") as log:
            files.state.unlink(missing_ok=True)
            files.stop.unlink(missing_ok=True)
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=os.environ | {_KEYS_ON_STDIN: "1"},
                start_new_session=True,
                creationflags=_WINDOWS_DETACHED if sys.platform == "win32" else 0,
            )
        assert child.stdin is not None
        with suppress(BrokenPipeError), child.stdin:
            child.stdin.write(json.dumps(dict(options.keys)).encode())
    except BaseException:
        launch.release()
        raise

    def see_out() -> None:
        child.wait()
        launch.release()

    threading.Thread(target=see_out, daemon=True).start()


def keys_from_parent() -> dict[str, str]:
    """Reads the keys that `start_detached` piped to this process, if that is how it was started."""
    if os.environ.pop(_KEYS_ON_STDIN, None) is None:
        return {}
    return dict(json.loads(sys.stdin.read() or "{}"))


def _flags(options: RunOptions, opening: Opening | None, sample: int | None) -> list[str]:
    """Writes the options as arguments of `workbench run` or `workbench watch`."""
    names = ("concurrency", "max_calls", "budget", "timeout", "base_url", "api_key_env")
    values = {name: getattr(options, name) for name in (*names, "export_requests", "import_replies")}
    values |= {"price": options.price and f"{options.price[0]},{options.price[1]}", "sample": sample}
    switches = {
        "batch": options.batch,
        "no_wait": not options.wait,
        "again": opening == "again",
        "reset": opening == "reset",
    }
    flags = [f"{flag_of(name)}={value}" for name, value in values.items() if value is not None]
    flags += [f"{flag_of('header')}={name}={variable}" for name, variable in options.header.items()]
    return flags + [flag_of(name) for name, on in switches.items() if on]
