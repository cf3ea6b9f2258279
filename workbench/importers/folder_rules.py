"""Decides which files and folders a project leaves out, and gives the reason."""

import re
from collections.abc import Collection
from fnmatch import translate

DEPENDENCIES = "dependencies"
BUILD = "build output"
BINARY = "binary"
SECRET = "likely secret"


def _names(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())), re.IGNORECASE)


_BY_NAME = {
    "version history": _names(".git .hg .svn .bzr .jj _darcs"),
    DEPENDENCIES: _names(
        "node_modules bower_components site-packages __pypackages__ .venv .tox .nox .eggs .yarn .pnpm-store .terraform"
        " package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock poetry.lock uv.lock pdm.lock"
        " Pipfile.lock Cargo.lock Gemfile.lock composer.lock"
    ),
    BUILD: _names(
        "__pycache__ *.egg-info .pytest_cache .mypy_cache .ruff_cache .hypothesis .cache .gradle .next .nuxt .turbo"
        " .svelte-kit .parcel-cache .ipynb_checkpoints .coverage htmlcov CMakeFiles *.pyc *.js.map *.css.map"
    ),
    "editor or system files": _names("__MACOSX .DS_Store ._* Thumbs.db desktop.ini .idea .vscode *.swp .workbench"),
    SECRET: _names(
        ".env .env.* *.env .envrc .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .ssh .aws .gnupg .kube"
        " id_rsa id_dsa id_ecdsa id_ed25519 *.pem *.key *.p12 *.pfx *.jks *.keystore *.tfstate *.tfstate.backup"
        " credentials.json client_secret*.json service-account*.json secrets.json secrets.toml secrets.yaml secrets.yml"
    ),
}
_SAMPLE = _names("*.example *.sample *.template *.dist example.env sample.env")

# These are also plausible names for source folders, so they count only where a build tool would put them.
_BESIDE_MANIFEST = dict.fromkeys(("build", "dist", "target", "out", "obj", "coverage"), BUILD) | dict.fromkeys(
    ("vendor", "venv", "Pods"), DEPENDENCIES
)
_MANIFEST = _names(
    "package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle* CMakeLists.txt Gemfile Podfile"
    " composer.json *.csproj"
)

_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[\w-]{1,20}: [\w,-]{1,80}\n){1,12}[\w+/]{40}"
    r"|\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|sk-(?:ant|proj|svcacct|or)-[\w-]{32,200}|sk-[A-Za-z0-9]{32,200}"
    r"|gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{50}|glpat-[\w-]{20}|xox[abprs]-\d{8}[\w-]{16}|AIza[\w-]{35}"
    r"|[sr]k_live_[A-Za-z0-9]{24}|hf_[A-Za-z0-9]{34}|npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50})",
    re.ASCII,
)
# Too loose for source code, where a false alarm would take a part of the program away from the judge and the probes.
_SETTINGS_FILE = _names("*.json *.yaml *.yml *.toml *.ini *.cfg *.conf *.properties *.tfvars .env.* *.env")
_SETTING = re.compile(
    r"""(?:secret|token|passw(?:or)?d|api[_-]?key)\w{0,20}["']?[ \t]{0,8}[:=][ \t]{0,8}["']?([\w+/=-]{20,200})"""
    r"|://[\w.-]{1,64}:([\w%+=-]{16,200})@",
    re.ASCII | re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"example|your|change|dummy|fake|placeholder|xxxx|0000|123456|abcdef", re.IGNORECASE)


def reason_by_name(name: str) -> str | None:
    """Returns why a file or folder of this name is left out, or None if it is kept."""
    reason = next((reason for reason, names in _BY_NAME.items() if names.match(name)), None)
    return None if reason == SECRET and _SAMPLE.match(name) else reason


def reason_by_place(folder: str, siblings: Collection[str], *, top: bool) -> str | None:
    """Returns why a folder such as `build` is left out, if it is at the top or beside a manifest."""
    reason = _BESIDE_MANIFEST.get(folder)
    return reason if reason and (top or any(map(_MANIFEST.match, siblings))) else None


def holds_secret(name: str, text: str) -> bool:
    found = _KEY.findall(text)
    if _SETTINGS_FILE.match(name):
        values = (setting or in_url for setting, in_url in _SETTING.findall(text))
        found += [value for value in values if len(re.findall(r"\d+", value)) >= 3]
    return any(not _PLACEHOLDER.search(value) for value in found)
