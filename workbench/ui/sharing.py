"""Who may use the app, and what the operator has set up for it."""

import hashlib
import hmac
import ipaddress
import os
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.protocol import Judge, Probe
from workbench.settings import build_jury, given, rubric_text, sort_choices

Role = Literal["operator", "reviewer"]

PASSWORD_VARIABLES: dict[Role, str] = {
    "operator": "WORKBENCH_OPERATOR_PASSWORD",
    "reviewer": "WORKBENCH_REVIEWER_PASSWORD",
}
_LONGEST_DELAY = 30
_PASS_SECONDS = 12 * 3600


@dataclass
class Setup:
    """What `workbench app` was given. A shared app offers no address, key variable or probe but these."""

    judges: tuple[Judge, ...] = ()
    probes: tuple[Probe, ...] = ()
    sandbox: dict[str, object] = field(default_factory=dict)
    """The sandbox flags, under their names in the API."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The headers that its runs send, each with the variable that holds its value."""
    defaults: dict[str, object] = field(default_factory=dict)
    """The protocol file's other settings, with which a new comparison begins."""


setup = Setup()


def configure(flags: Mapping[str, object]) -> None:
    """Sets the app up from the flags of `workbench app`: the protocol file, its probes and the sandbox."""
    choices = sort_choices("compare", Path(), flags)
    settings, setup.headers = choices.settings, choices.options.header
    setup.judges, setup.probes = build_jury(settings), settings.probe
    others = ("protocol", "allow_probes", "header")
    setup.sandbox = {name: value for name, value in given(flags).items() if name not in others}
    setup.defaults = {name: getattr(settings, name) for name in settings.model_fields_set}
    if settings.rubric:
        setup.defaults["rubric_text"] = rubric_text(settings.rubric)


def passwords() -> dict[Role, str]:
    return {role: os.environ[name] for role, name in PASSWORD_VARIABLES.items() if os.environ.get(name)}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.casefold() == "localhost"


def check_host(host: str) -> None:
    """Refuses to serve other machines without both passwords, and two passwords that are the same."""
    known = passwords()
    lacking = [name for role, name in PASSWORD_VARIABLES.items() if role not in known]
    if lacking and not is_loopback(host):
        raise WorkbenchError(
            "passwords_needed",
            setting("host", host)
            + f" opens the app to other machines, which needs passwords. Set {' and '.join(lacking)}.",
        )
    if len(set(known.values())) < len(known):
        raise WorkbenchError(
            "passwords_needed", "The two passwords are the same, so every reviewer would be an operator. Change one."
        )


def role_of(password: str) -> Role | None:
    """Returns the role that a password admits.

    Digests are compared, and all of them, so that the time taken tells nothing of a password or its length.
    """

    def hashed(text: str) -> bytes:
        return hashlib.sha256(text.encode("utf-8", "replace")).digest()

    matches = [role for role, own in passwords().items() if hmac.compare_digest(hashed(password), hashed(own))]
    return matches[0] if matches else None


class LoginThrottle:
    """Issues passes for right passwords, and slows down guessing.

    After a wrong password, its sender must wait a second, then twice as long each time. A new tab does not help.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._failures: dict[str | None, tuple[int, float]] = {}
        self._passes: dict[str, tuple[Role, float]] = {}

    def holder_of(self, token: str | None) -> Role | None:
        """Returns the role of a pass that is still valid."""
        role, until = self._passes.get(token or "", (None, 0))
        return role if self._clock() < until else None

    def withdraw(self, token: str | None) -> None:
        self._passes.pop(token or "", None)

    def admit(self, password: str, address: str | None) -> str:
        """Returns a pass, which stands for the password for some hours, or until the app stops."""
        with self._lock:
            now = self._clock()
            self._failures = {key: own for key, own in self._failures.items() if now < own[1] + 10 * _LONGEST_DELAY}
            failures, closed_until = self._failures.get(address, (0, now))
            if now < closed_until:
                raise WorkbenchError("too_soon", f"Too many tries. Try again in {int(closed_until - now) + 1} s.")
            # Success clears nothing, or a reviewer could reset the count between guesses at the other password.
            if role := role_of(password):
                token = secrets.token_hex(32)
                self._passes[token] = (role, now + _PASS_SECONDS)
                return token
            self._failures[address] = (failures + 1, now + min(2**failures, _LONGEST_DELAY))
        raise WorkbenchError("wrong_password", "That password is not right.")
