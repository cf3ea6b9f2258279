"""Finds a judge's address and key. A vendor's usual key goes only to that vendor's usual address."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from workbench.errors import WorkbenchError
from workbench.judges import clouds
from workbench.judges.network import proxy_for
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
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    proxy: str | None = field(default=None, repr=False)

    @cached_property
    def _secrets(self) -> list[str]:
        # A header's last word too, since a server would quote the token of `Bearer TOKEN` alone.
        values = [self.key or "", *(part for value in self.headers.values() for part in (value, value.split()[-1]))]
        long = [value for value in values if len(value) >= _SHORTEST_SECRET]
        return list(dict.fromkeys(form for value in long for form in (value, value.replace("/", "\\/"))))

    def scrub(self, text: str) -> str:
        """Blanks the key and the headers' values in a server's text, since servers quote them back in their errors."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text


def find_access(judge: Judge, typed_key: str | None = None, headers: Mapping[str, str] | None = None) -> Access:
    """Finds the address, key, proxy and headers of a judge, or says what is missing.

    `headers` gives the variable that holds each header's value.
    """
    usual = judge.traits
    address = _address(judge)
    # A provider with no usual address gives each customer their own, and its key is meant for that.
    elsewhere = judge.base_url is not None and usual.address not in (None, address)
    variables = (judge.api_key_env,) if judge.api_key_env else () if elsewhere else usual.key_variables
    variable = None if typed_key else _first_set(variables)
    key = (os.environ[variable] if variable else typed_key or "").strip()
    if usual.on_cloud:
        if not key:
            clouds.check_installed(judge)
        clouds.client_settings(judge)
    elif not key and variables:
        raise WorkbenchError(
            "missing_key",
            f"The judge {judge.label} needs a key: set the environment variable {' or '.join(variables)}. "
            "To try the workbench without one, "
            + in_app("use " + setting("judge", "simulated"), "choose the simulated judge")
            + ".",
        )
    elif not key and usual.key_variables:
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
    values = {name: _header_value(name, holder) for name, holder in (headers or {}).items()}
    return Access(address, key or None, variable, values, proxy_for(address))


def _header_value(name: str, variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not (value and value.isascii() and value.isprintable()):
        problem = "holds a line break or another character that no header may have" if value else "is not set"
        raise WorkbenchError("bad_header", setting("header") + f" {name}: the variable {variable} {problem}.")
    return value


def own_address(judge: Judge) -> str | None:
    """Returns the address that the user gave for a judge, in its settings or in the environment."""
    return judge.base_url or clouds.first_value(judge.traits.address_variables)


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
    address = own_address(judge) or (clouds.usual_address(judge) if usual.on_cloud else usual.address)
    if address is None:
        fix = f"set {usual.address_variables[0]}" if usual.address_variables else "give " + setting("base_url")
        raise WorkbenchError("missing_address", f"The judge {judge.label} needs its server's address: " + fix + ".")
    address = address.rstrip("/")
    try:
        if usual.default_port:
            address = _dialled(address, usual.default_port)
        address = address.removesuffix(usual.address_path) + usual.address_path
        check_address(address)
    except (WorkbenchError, ValueError):
        raise WorkbenchError(
            "bad_address",
            (variable or setting("base_url"))
            + f" must be a web address with no password or query, such as {EXAMPLE_ADDRESS}.",
        ) from None
    return address


def _dialled(address: str, port: int) -> str:
    """Completes an address such as OLLAMA_HOST, which is often a bare host, or says where the server listens."""
    bare = "://" not in address
    parts = urlsplit(f"http://{'[::]' if address == '::' else address}" if bare else address)
    netloc = f"{parts.netloc}:{port}" if bare and parts.port is None else parts.netloc
    if parts.hostname in (None, "0.0.0.0", "::"):  # Every interface, which Windows cannot dial.
        loopback = "[::1]" if parts.hostname == "::" else "127.0.0.1"
        netloc = f"{loopback}:{parts.port or port}"
    return parts._replace(netloc=netloc).geturl()
