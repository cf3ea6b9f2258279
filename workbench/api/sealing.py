"""What the user sees before sealing, and the file that records a seal."""

import json
import os
from pathlib import Path

from workbench.errors import count
from workbench.output_files import atomic_write, check_output
from workbench.protocol import Sealed
from workbench.sealing import Draft


def draft_facts(draft: Draft) -> list[tuple[str, str]]:
    sealed, protocol = draft.sealed, draft.sealed.protocol
    paired = [item for item in sealed.items.values() if item.candidate is not None]
    (low, high), judges = protocol.range, ", ".join(judge.label for judge in protocol.judges)
    if sealed.baseline_name is None:
        facts = [("Campaign", f"{sealed.candidate_name}: {count(len(paired), 'submission')}")]
    else:
        identical = sum(item.identical for item in paired)
        facts = [
            ("Baseline", sealed.baseline_name),
            ("Candidate", sealed.candidate_name),
            ("Tasks", f"{len(paired):,} paired ({identical:,} identical), {sealed.unpaired:,} unpaired"),
        ]
    points = "" if sealed.baseline_name is None else "; points " + "/".join(f"{value:g}" for value in protocol.scale)
    absent = [term for term in protocol.redact if not any(own.get(term) for own in draft.redactions.values())]
    counts = [
        f"{term} ({', '.join(f'{own.get(term, 0):,} in {name}' for name, own in draft.redactions.items())})"
        for term in protocol.redact
        if term not in absent
    ]
    if absent:
        counts.append(f"not found in the work: {', '.join(absent)}")
    return [
        *facts,
        ("Judge", judges or "none: scores only"),
        ("Scored role", protocol.target_role),
        ("Scale", f"scores from {low:g} to {high:g}{points}"),
        ("Redacted", "; ".join(counts) or "nothing: no model is named (see --redact)"),
    ]


def seal_record(sealed: Sealed) -> str:
    """A seal shows edits but cannot prove its own date. A commit of this text, made before the run, can."""
    record = {"name": sealed.name, "seal": sealed.seal, "protocol": json.loads(sealed.text)}
    return json.dumps(record, indent=2, ensure_ascii=False) + "\n"


def write_seal_file(sealed: Sealed, path: str | os.PathLike[str]) -> None:
    target = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    check_output(target, "--seal-file", own_mark=b'"seal"')
    with atomic_write(target) as file:
        file.write(seal_record(sealed).encode())
