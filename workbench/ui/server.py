"""Starts Streamlit with settings fit for private data."""

import os
import socket
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from streamlit import cli_util, net_util
from streamlit.web import bootstrap

from workbench.api import cache
from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.ui.sharing import check_host, passwords

ENTRY = Path(__file__).with_name("main.py")
_USUAL_PORTS = range(8501, 8601)
_LONGEST_WARM_UP_SECONDS = 4

_OPTIONS = {
    "browser.gatherUsageStats": False,
    "server.headless": True,  # otherwise Streamlit offers its tools for developers, some of which write files
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 200,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.enableStaticServing": False,
    "server.enableAgentApi": False,
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.allowedOrigins": [],
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after each click is slow once large findings are cached
}
# The accent is neither campaign's colour, so that no button seems to take a side.
_THEME = {
    "theme.baseFontSize": 15,
    "theme.baseRadius": "0.5rem",
    "theme.headingFontSizes": ["1.9rem", "1.4rem", "1.15rem", "1rem", "1rem", "1rem"],
    "theme.headingFontWeights": [650, 600, 600, 600, 600, 600],
    "theme.metricValueFontSize": "1.7rem",
    "theme.showWidgetBorder": True,
    "theme.light.primaryColor": "#0f766e",
    "theme.light.backgroundColor": "#ffffff",
    "theme.light.secondaryBackgroundColor": "#f5f6f7",
    "theme.light.textColor": "#1f2933",
    "theme.light.borderColor": "#dde1e5",
    "theme.light.linkColor": "#0f766e",
    "theme.dark.primaryColor": "#16917f",
    "theme.dark.backgroundColor": "#12161b",
    "theme.dark.secondaryBackgroundColor": "#1c222a",
    "theme.dark.textColor": "#e4e8ec",
    "theme.dark.borderColor": "#323b46",
    "theme.dark.linkColor": "#5eccbe",
}


def free_port(host: str, wanted: int | None) -> int:
    """Returns the wanted port if it is free, or without one the first free port from 8501."""
    check_host(host)
    reason: object = None
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
                return int(trial.getsockname()[1])
        except OSError as error:
            reason = error.strerror
    advice = "Choose another " + setting("port") + " or " + setting("host") + "."
    raise WorkbenchError("cannot_listen", f"Cannot serve on {host}: {reason}. " + advice)


def url_of(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _open_when_ready(host: str, port: int) -> None:
    host = "localhost" if host in ("0.0.0.0", "::", "") else host
    for _ in range(600):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            break
        time.sleep(0.1)
    with suppress(Exception):  # the address has been printed, so a machine without a browser loses nothing
        cli_util.open_browser(url_of(host, port))


def streamlit_options(host: str, port: int) -> dict[str, object]:
    """Returns Streamlit's configuration for serving at this address."""
    options = _OPTIONS | _THEME | {"server.address": host, "server.port": port}
    # This list stops a web page that points its own name at this machine. A shared app goes by names that we cannot
    # know, such as a proxy's, and has its passwords instead.
    if not passwords():
        options["server.allowedHosts"] = sorted({host, "localhost", "127.0.0.1"})
    return options


def warm_up(folder: Path) -> None:
    """Loads what the first pages need, before anyone can ask for one: beside a page, it would slow that page down.

    On a very large study it returns early and goes on in the background.
    """

    def load() -> None:
        cache.warm_up(folder)
        import_module("pandas")  # Streamlit's tables need it, and so do its charts

    loading = threading.Thread(target=load, daemon=True)
    loading.start()
    loading.join(_LONGEST_WARM_UP_SECONDS)


def serve(folder: Path, host: str, port: int, open_browser: bool) -> None:
    """Serves the app on a workspace until the server is stopped."""
    check_host(host)
    os.environ["WORKBENCH_HOME"] = str(folder)
    options = streamlit_options(host, port)
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(host, port), daemon=True).start()
    # No setting stops Streamlit from asking the internet for this machine's address when a foreign page connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    bootstrap.load_config_options(options)
    bootstrap.run(str(ENTRY), False, [], options)
