"""The file that records a seal."""

import json
import os
import re
from pathlib import Path

from workbench.output_files import atomic_write, check_output
from workbench.protocol import Sealed

_SEAL_FILE = re.compile(rb'\{\s+"name": ".*",\s+"seal": "sha256:[0-9a-f]{64}",\s+"protocol": \{')


def seal_record(sealed: Sealed) -> str:
    """Returns the seal file's text. A seal cannot prove its own date, but a commit of this before the run can."""
    record = {"name": sealed.name, "seal": sealed.seal, "protocol": json.loads(sealed.text)}
    return json.dumps(record, indent=2, ensure_ascii=False) + "\n"


def write_seal_file(sealed: Sealed, path: str | os.PathLike[str]) -> None:
    target = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    check_output(target, "--seal-file", own_mark=_SEAL_FILE)
    with atomic_write(target) as file:
        file.write(seal_record(sealed).encode())
