"""Reads folder campaigns, which have a subfolder for each task, on disk or in a zip."""

import codecs
import io
import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from workbench.campaign import ProjectFile
from workbench.decoding import open_text
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import folder_rules as rules
from workbench.importers import limits
from workbench.importers.folder_tree import Folder, Node, Symlink, TreeFile, open_tree
from workbench.importers.source import Upload

TABLES = ("campaign.csv", "campaign.jsonl")
_NOTE_SUFFIXES = (".md", ".txt", ".csv", ".jsonl", ".log")
_SNIFFED_BYTES = 8192
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")


class FolderContent(NamedTuple):
    """The files of each task, and the campaign table that lay beside them."""

    projects: dict[str, tuple[ProjectFile, ...]]
    left_out: dict[str, list[str]]
    """`path: reason`, for the tasks that had anything left out."""
    table: Upload | None
    notices: list[Notice]


@dataclass
class _Project:
    task_id: str
    files: dict[str, TreeFile] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    recoded: list[str] = field(default_factory=list)


def read_folder(source: Path | Upload, name: str, encoding: str | None = None) -> FolderContent:
    """Reads a directory, a zip file or an uploaded zip. Messages call it `name`."""
    with open_tree(source, name) as root:
        top = root.entries()
        if isinstance(source, Upload) or not source.is_dir():
            top = _unwrapped(top, PurePosixPath(source.name).stem)
        top = _visible(top)
        table = _table(top, name)
        folders = _task_folders(top, name)
        # Sizes are checked before any content is read, so that a refusal is quick.
        room = limits.FILE_BYTES - (table[1].size if table else 0)
        projects = []
        for task_id, folder in folders.items():
            projects.append(_listed(task_id, folder, name))
            room -= sum(file.size for file in projects[-1].files.values())
            if room < 0:
                raise WorkbenchError("too_large", f"{name} holds more than 1 GB unpacked. Split it, or take a sample.")
        loose = [entry for entry in top if entry not in folders and entry not in TABLES]
        return FolderContent(
            {project.task_id: _read(project, name, encoding) for project in projects},
            {
                project.task_id: [f"{path}: {reason}" for path, reason in sorted(project.left_out.items())]
                for project in projects
                if project.left_out
            },
            _upload(*table) if table else None,
            _notices(name, projects, loose),
        )


def _visible(entries: dict[str, Node]) -> dict[str, Node]:
    return {
        name: entries[name]
        for name in sorted(entries)
        if not name.startswith(".") and name not in ("__MACOSX", "__pycache__", "node_modules", "Thumbs.db")
    }


def _unwrapped(top: dict[str, Node], zip_name: str) -> dict[str, Node]:
    """Steps into a zip's only folder, unless that looks like the project of a campaign with one task."""
    match list(_visible(top).items()):
        case [(name, Folder() as only)]:
            inside = _visible(only.entries())
            files = [entry for entry, node in inside.items() if isinstance(node, TreeFile)]
            named = name == zip_name or any(table in files for table in TABLES)
            if len(files) < len(inside) and (named or all(file.lower().endswith(_NOTE_SUFFIXES) for file in files)):
                return inside
    return top


def _table(top: dict[str, Node], name: str) -> tuple[str, TreeFile] | None:
    match [(table, top[table]) for table in TABLES if table in top]:
        case []:
            return None
        case [(table, TreeFile() as file)]:
            return table, file
        case [(table, _)]:
            raise WorkbenchError("bad_table", f"{name}: {table} is not an ordinary file. Put the table itself there.")
    raise WorkbenchError("bad_table", f"{name} holds both {' and '.join(TABLES)}. Keep one.")


def _upload(name: str, file: TreeFile) -> Upload:
    with file.open() as stream:
        return Upload(name, stream.read(file.size + 1))


def _task_folders(top: dict[str, Node], name: str) -> dict[str, Folder]:
    for entry, node in top.items():
        if isinstance(node, Symlink):
            _refuse_outside(entry, node, name)
    folders = {entry: node for entry, node in top.items() if isinstance(node, Folder)}
    if not folders:
        message = f"{name} has no subfolders. A folder campaign has one for each task, named by the task's id."
        raise WorkbenchError("empty_campaign", message)
    if len(folders) > limits.TASKS:
        message = f"{name} has {len(folders):,} tasks, and the limit is {limits.TASKS:,}. Split it, or take a sample."
        raise WorkbenchError("too_large", message)
    return folders


def _refuse_outside(path: str, link: Symlink, name: str) -> None:
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link.target))
    if target.split("/")[0] in ("", ".."):
        message = f"{name}: {path} is a link to {link.target}, which leads outside the folder. Remove or replace it."
        raise WorkbenchError("outside_folder", message)


def _listed(task_id: str, root: Folder, name: str) -> _Project:
    """Lists a project's files, and leaves out what names alone rule out. A folder that is left out is not entered."""
    project = _Project(task_id)
    waiting = [("", root)]
    while waiting:
        prefix, folder = waiting.pop()
        entries = folder.entries()
        if prefix and "pyvenv.cfg" in entries:
            project.left_out[prefix] = rules.DEPENDENCIES
            continue
        for entry, node in sorted(entries.items()):
            path, reason = prefix + entry, rules.reason_by_name(entry)
            if isinstance(node, Folder):
                if reason := reason or rules.reason_by_place(entry, entries, top=not prefix):
                    project.left_out[f"{path}/"] = reason
                else:
                    waiting.append((f"{path}/", node))
            elif reason:
                project.left_out[path] = reason
            elif isinstance(node, TreeFile):
                project.files[path] = node
            elif isinstance(node, Symlink):
                _refuse_outside(f"{task_id}/{path}", node, name)
                project.left_out[path] = f"a link to {node.target}"
            else:
                project.left_out[path] = "not an ordinary file"
    return project


def _read(project: _Project, name: str, encoding: str | None) -> tuple[ProjectFile, ...]:
    """Reads a project's files as text, and leaves out those that are binary or hold a secret."""
    kept, room = [], limits.SUBMISSION_BYTES
    for path, file in sorted(project.files.items()):
        with file.open() as stream:
            data = stream.read(_SNIFFED_BYTES)
            if _is_binary(data):
                project.left_out[path] = rules.BINARY
                continue
            data += stream.read(room + 1)
        if len(data) > room:
            raise _oversized(project, name)
        decoded, guessed = open_text(io.BytesIO(data), path, encoding, errors="replace", newline="")
        text = decoded.read()
        if "\0" in text:
            project.left_out[path] = rules.BINARY
        elif rules.holds_secret(posixpath.basename(path), text):
            project.left_out[path] = rules.SECRET
        else:
            room -= len(data)
            kept.append(ProjectFile(path, text, file.executable))
            if guessed:
                project.recoded.append(path)
    return tuple(kept)


def _is_binary(start: bytes) -> bool:
    if start.startswith(_UTF16_MARKS):
        return False
    if b"\0" in start or start.startswith(b"%PDF-"):
        return True
    return bool(_CONTROL_BYTE.search(start)) and "\ufffd" in start[:-4].decode("utf-8", "replace")[:-1]


def _oversized(project: _Project, name: str) -> WorkbenchError:
    size, path = max((file.size, path) for path, file in project.files.items() if path not in project.left_out)
    return WorkbenchError(
        "too_large",
        f"{name}: task {project.task_id} holds more than 5 MB of text; its largest file is {path} "
        f"({size / 2**20:.1f} MB). Remove data and generated files from it.",
    )


def _notices(name: str, projects: list[_Project], loose: list[str]) -> list[Notice]:
    left_out = [(f"{each.task_id}/{path}", why) for each in projects for path, why in sorted(each.left_out.items())]
    lists = {
        "left_out": ("left out", [f"{path} ({why})" for path, why in left_out if why != rules.SECRET]),
        "secrets_left_out": (
            "left out as likely to hold a secret, so that neither judge nor probes get them",
            [path for path, why in left_out if why == rules.SECRET],
        ),
        "empty_projects": (
            "with no file to judge",
            [f"{each.task_id}/" for each in projects if each.files.keys() <= each.left_out.keys()],
        ),
        "encoding_guessed": (
            "not in UTF-8, and read in a guessed encoding",
            [f"{each.task_id}/{path}" for each in projects for path in each.recoded],
        ),
        "loose_files": ("not read, being in no task's folder", loose),
    }
    return [
        Notice(code, f"{name}: {count(len(paths), 'path')} {what}: {some(paths)}.")
        for code, (what, paths) in lists.items()
        if paths
    ]
