"""Finds a judge's address and key. A vendor's usual key goes only to that vendor's usual address."""

import os
from dataclasses import dataclass, field

from workbench.errors import WorkbenchError
from workbench.messages import in_app, setting
from workbench.protocol import Judge
from workbench.providers import EXAMPLE_ADDRESS
from workbench.settings.jury import check_address

_SHORTEST_SECRET = 6  # Anything shorter is a placeholder, and blanking it would garble replies.


@dataclass(frozen=True)
class Access:
    """The address and key with which a judge is reached."""

    base_url: str
    key: str | None = field(default=None, repr=False)
    key_variable: str | None = None
    """Where the key came from; None for one that was typed."""

    def scrub(self, text: str) -> str:
        """Blanks the key in a server's text, since servers quote keys back in their errors."""
        if not self.key or len(self.key) < _SHORTEST_SECRET:
            return text
        return text.replace(self.key, "[key]").replace(self.key.replace("/", "\\/"), "[key]")


def find_access(judge: Judge, typed_key: str | None = None) -> Access:
    """Finds the address and key from the judge, the environment and a typed key, or says what is missing."""
    usual = judge.traits
    address = _address(judge)
    # A provider with no usual address gives each customer their own, and its key is meant for that.
    elsewhere = judge.base_url is not None and usual.address not in (None, address)
    variables = (judge.api_key_env,) if judge.api_key_env else () if elsewhere else usual.key_variables
    variable = None if typed_key else _first_set(variables)
    key = (os.environ[variable] if variable else typed_key or "").strip()
    if not key and variables:
        raise WorkbenchError(
            "missing_key",
            f"The judge {judge.label} needs a key: set the environment variable {' or '.join(variables)}. "
            "To try the workbench without one, "
            + in_app("use " + setting("judge", "simulated"), "choose the simulated judge")
            + ".",
        )
    if not key and usual.key_variables:
        raise WorkbenchError(
            "missing_key",
            f"The judge {judge.label} has an address of its own, and {usual.key_variables[0]} is not sent there "
            "unasked. Name the variable that holds its key with " + setting("api_key_env") + ".",
        )
    if not (key.isascii() and key.isprintable()):
        raise WorkbenchError(
            "bad_key",
            f"The key for {judge.label} holds a line break or another character that no key has. Copy it again.",
        )
    return Access(address, key or None, variable)


def unconfirmed_address(study: str, address: str) -> WorkbenchError:
    """Builds the refusal to send anything to an address that only a bundle names."""
    return WorkbenchError(
        "address_not_confirmed",
        f"{study} came from a bundle, so nothing is sent to the address in it ({address!r}) unasked. "
        + ("Give the address with " + setting("base_url"))
        + (", and the key's variable, if it needs one, with " + setting("api_key_env") + "."),
    )


def _first_set(variables: tuple[str, ...]) -> str | None:
    return next((name for name in variables if os.environ.get(name, "").strip()), None)


def _address(judge: Judge) -> str:
    """Picks the judge's own address, else the environment's, else the provider's usual one."""
    usual = judge.traits
    variable = None if judge.base_url else _first_set(usual.address_variables)
    address = os.environ[variable].strip() if variable else judge.base_url or usual.address
    if address is None:
        fix = f"set {usual.address_variables[0]}" if usual.address_variables else "give " + setting("base_url")
        raise WorkbenchError("missing_address", f"The judge {judge.label} needs its server's address: " + fix + ".")
    address = address.rstrip("/")
    if usual.default_port:
        if "://" not in address:  # OLLAMA_HOST is usually a bare host, with or without a port.
            address = f"http://{address}" if ":" in address else f"http://{address}:{usual.default_port}"
        address = address.removesuffix("/v1") + "/v1"
    try:
        check_address(address)
    except WorkbenchError:
        raise WorkbenchError(
            "bad_address",
            (variable or setting("base_url"))
            + f" must be a web address with no password or query, such as {EXAMPLE_ADDRESS}.",
        ) from None
    return address
