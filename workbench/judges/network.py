"""Picks the proxy for a judge, and words the failures of proxies, certificates and connections."""

import ipaddress
import os
import ssl
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from workbench.errors import WorkbenchError
from workbench.judges.reply import RAISE_TIMEOUT, Reply, fault

PROXY_LOGIN = (
    "Put your user name and password in the proxy's variable, as in HTTPS_PROXY=http://USER:PASSWORD@HOST:PORT."
)
_CHECK_PROXY = "Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY, or list the judge's host in NO_PROXY."
_TRUST = (
    "If your company signs this traffic, set SSL_CERT_FILE to a PEM file that holds its root certificate, "
    "or add that to the system's trusted certificates."
)
_UNKNOWN_ISSUER = (2, 18, 19, 20, 21)  # OpenSSL's codes for a chain that ends at no trusted root.


def proxy_for(address: str) -> str | None:
    """Returns the proxy that the environment names for an address. This machine's own servers are reached directly."""
    parts, proxies = urlsplit(address), getproxies()
    kind = parts.scheme if proxies.get(parts.scheme) else "all"
    if not (proxy := proxies.get(kind)) or _is_exempt(parts.hostname or "", proxies.get("no", "")):
        return None
    if proxy_bypass(parts.netloc):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        if (via := urlsplit(proxy)).scheme in ("http", "https") and via.hostname and via.port != 0:
            return proxy
    # The value is not repeated, since it may hold a password.
    problem = "names a SOCKS proxy, which cannot be used" if proxy.startswith("socks") else "is not a proxy's address"
    raise WorkbenchError(
        "bad_proxy",
        f"{kind.upper()}_PROXY {problem}. Set {parts.scheme.upper()}_PROXY to an HTTP proxy, as in http://HOST:PORT, "
        f"or list {parts.hostname} in NO_PROXY.",
    )


def _is_exempt(host: str, no_proxy: str) -> bool:
    """Whether a host is this machine, or lies in a network that NO_PROXY lists, which `proxy_bypass` cannot read."""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    for entry in no_proxy.split(","):
        with suppress(ValueError):
            if number in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    return number.is_loopback or number.is_unspecified


def trusted_certificates() -> ssl.SSLContext:
    """Loads the certificates of SSL_CERT_FILE or SSL_CERT_DIR, or else the system's."""
    try:
        context: ssl.SSLContext = import_module("httpx2").create_ssl_context()
    except OSError as error:
        path = os.environ.get("SSL_CERT_FILE")
        message = f"SSL_CERT_FILE names {path}, which is not a readable PEM file of certificates. Mend it or unset it."
        raise WorkbenchError("bad_certificates", message) from error
    return context


def read_failure(causes: list[BaseException], raw: str, address: str, timeout: float) -> Reply:
    """Turns a call that got no response into a failed reply. `causes` is its error's chain, outermost first."""
    aiohttp = import_module("aiohttp")
    for cause in causes:
        if isinstance(cause, aiohttp.ClientHttpProxyError):
            # The error's own text holds the proxy's address, and perhaps its password.
            failed = fault("passing" if cause.status >= 500 else "address", f"The proxy answered {cause.status}.")
            return replace(failed, advice=PROXY_LOGIN if cause.status == 407 else _CHECK_PROXY)
        if isinstance(cause, aiohttp.ClientProxyConnectionError):
            return fault("passing", f"The proxy at {cause.host}:{cause.port} could not be reached. {_CHECK_PROXY}", raw)
        if isinstance(cause, aiohttp.ClientSSLError):
            failed = fault("address", f"No secure connection could be made: {raw}", raw)
            return replace(failed, advice=_tls_advice(causes[-1], address))
    if any(isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError) for cause in causes):
        return fault("passing", f"The server at {address} could not be reached.", raw)
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return fault("lost", f"No reply came within {timeout:g} s. {RAISE_TIMEOUT}.", raw)
    return fault("lost", "The connection broke before the reply came.", raw)


def _tls_advice(error: BaseException, address: str) -> str:
    if not isinstance(error, ssl.SSLCertVerificationError):
        return f"Check that {address} speaks https: a server of your own often needs http:// instead."
    # Windows and macOS give codes of their own, far above OpenSSL's.
    code = getattr(error, "verify_code", None)
    if code in _UNKNOWN_ISSUER or code not in range(100):
        return _TRUST
    return f"Check this machine's clock, and that the server's certificate is current and made out for {address}."
