"""Opens the workspace's database, and turns its faults into errors that users can act on."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.store.schema import MIGRATIONS

FILE_NAME = "workbench.db"


def workspace_folder(given: str | os.PathLike[str] | None = None) -> Path:
    """Returns the workspace's folder: the one given, or else WORKBENCH_HOME, or else .workbench."""
    return Path(given or os.environ.get("WORKBENCH_HOME") or ".workbench").expanduser().absolute()


def storage_error(folder: Path, error: sqlite3.Error | OSError) -> WorkbenchError:
    """Words a fault of SQLite or of the disk as an error with a remedy."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or getattr(error, "errno", None) == 28:
        return WorkbenchError(
            "disk_full",
            f"Could not write to the workspace {folder}: the disk is full or failing ({error}). What was stored "
            "before is safe. Free some space, then run the same command again.",
        )
    if name.startswith("SQLITE_BUSY"):
        return WorkbenchError("workspace_busy", f"Another program is writing to the workspace {folder}. Try again.")
    return WorkbenchError(
        "workspace_unusable",
        f"Cannot use the workspace {folder}: {error}. Name a folder that you can write to with "
        + setting("workspace")
        + f", or restore {FILE_NAME} from a copy.",
    )


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Raises storage faults as `WorkbenchError`. Faults that mean a bug in our SQL pass through."""
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.Error, OSError) as error:
        raise storage_error(folder, error) from error


def connect(folder: Path, *, create: bool) -> sqlite3.Connection:
    """Opens the database and migrates it.

    Without `create`, a workspace that does not exist reads as an empty one and leaves nothing on disk.
    """
    with explained(folder):
        if not create and not (folder / FILE_NAME).exists():
            db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            _migrate(db)
            return db
        folder.mkdir(parents=True, exist_ok=True)
        read_only = (folder / FILE_NAME).exists() and not all(
            os.access(one, os.W_OK) for one in (folder, folder / FILE_NAME)
        )
        address = _address(folder / FILE_NAME, read_only)
        db = sqlite3.connect(address, uri=True, isolation_level=None, timeout=120, check_same_thread=False)
        try:
            if _version(db) < len(MIGRATIONS) and read_only:
                db = _migrated_copy(db)
            _prepare(db, folder)
        except BaseException:
            db.close()
            raise
        return db


def _address(path: Path, read_only: bool) -> str | Path:
    """Names the database for SQLite, which can read one without making its log only if told that it will not change."""
    if not read_only:
        return path
    return path.absolute().as_uri() + ("?mode=ro" if path.with_name(f"{path.name}-wal").exists() else "?immutable=1")


def _migrated_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    """Closes a read-only database of an older format, and returns a temporary read-only copy in the current one."""
    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    with closing(db):
        db.backup(copy)
    _migrate(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy


def _prepare(db: sqlite3.Connection, folder: Path) -> None:
    if _version(db) > len(MIGRATIONS):
        raise WorkbenchError(
            "workspace_newer", f"The workspace {folder} was written by a newer Duel Workbench. Upgrade to open it."
        )
    if _version(db) < len(MIGRATIONS):
        with FileLock(folder / "migration.lock"):
            db.execute("PRAGMA journal_mode = WAL")
            _migrate(db)
    # Without recursive triggers, INSERT OR REPLACE would pass by those that forbid deletes.
    db.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON;")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection) -> None:
    for number in range(_version(db), len(MIGRATIONS)):
        # `executescript` commits first, so the transaction has to be inside the script.
        db.executescript(f"BEGIN IMMEDIATE; {MIGRATIONS[number]} PRAGMA user_version = {number + 1}; COMMIT;")


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.folder = folder
        self.db = connect(folder, create=create)

    def close(self) -> None:
        self.db.close()

    def _text(self, query: str, *values: object) -> str | None:
        """Returns the first value that a query finds, or None if it finds no row."""
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]

    def _exists(self, query: str, *values: object) -> bool:
        return self.db.execute(query, values).fetchone() is not None

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Makes the reads inside it see one moment, while others go on writing."""
        self.db.execute("SAVEPOINT snapshot")
        try:
            yield
        finally:
            self.db.execute("RELEASE snapshot")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Stores all of the writes inside it, or none. One inside another is part of the outer one."""
        if self.db.in_transaction:
            yield self.db
            return
        with explained(self.folder), self.db:  # the connection commits at the end, or rolls back after a fault
            self.db.execute("BEGIN IMMEDIATE")
            yield self.db
