"""Reaches Claude on Amazon Bedrock and Google Vertex AI, where the cloud's own library finds the credentials."""

import os
import re
from importlib import import_module
from typing import Any

from workbench.errors import WorkbenchError
from workbench.protocol import Judge

SIGN_IN = {
    "bedrock": "Check your AWS credentials (AWS_PROFILE, AWS_ACCESS_KEY_ID or AWS_BEARER_TOKEN_BEDROCK)",
    "vertex": "Check your Google credentials (GOOGLE_APPLICATION_CREDENTIALS, or gcloud's default login)",
}
"""By a provider's `client`."""

_LIBRARIES = {"bedrock": ("boto3", "botocore.exceptions"), "vertex": ("google.auth", "google.auth.exceptions")}
_REGIONS = {"bedrock": ("AWS_REGION", "AWS_DEFAULT_REGION"), "vertex": ("CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION")}
_PROJECTS = ("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT")


def check_installed(judge: Judge) -> None:
    """Raises, with the line that installs it, if the cloud's library is missing."""
    cloud = judge.traits.client
    library = _LIBRARIES[cloud][0]
    try:
        import_module(library)
    except ImportError:
        # The SDK's extra is named, not ours: the name of this project on PyPI is someone else's.
        message = f'The judge {judge.label} needs {library}. Install it with: pip install "anthropic[{cloud}]"'
        raise WorkbenchError("missing_extra", message) from None


def credential_errors(judge: Judge) -> tuple[type[Exception], ...]:
    """Lists what the SDK and the cloud's library raise when they find no usable credentials."""
    errors = import_module(_LIBRARIES[judge.traits.client][1])
    own = (errors.BotoCoreError, errors.ClientError) if judge.traits.client == "bedrock" else (errors.GoogleAuthError,)
    return (*own, RuntimeError)


def client_settings(judge: Judge) -> dict[str, Any]:
    """Finds the region, and for Vertex the project, as the SDK's client takes them."""
    if judge.traits.client == "bedrock":
        return {"aws_region": _region(judge)}
    if not (project := first_value(_PROJECTS)):
        message = f"The judge {judge.label} needs a project: set {' or '.join(_PROJECTS)}."
        raise WorkbenchError("missing_address", message)
    return {"region": _region(judge), "project_id": project}


def usual_address(judge: Judge) -> str:
    """Returns the address of the judge's region."""
    region = _region(judge)
    if judge.traits.client == "bedrock":
        return f"https://bedrock-runtime.{region}.amazonaws.com"
    hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    return f"https://{hosts.get(region, f'{region}-aiplatform')}.googleapis.com/v1"


def first_value(variables: tuple[str, ...]) -> str | None:
    """Returns the value of the first of these environment variables that is set."""
    return next((value for name in variables if (value := os.environ.get(name, "").strip())), None)


def _region(judge: Judge) -> str:
    variables = _REGIONS[judge.traits.client]
    region = first_value(variables) or (_profile_region(judge) if judge.traits.client == "bedrock" else None)
    if not region or not re.fullmatch(r"[a-z0-9-]+", region):
        message = f"The judge {judge.label} needs the name of a region: set {' or '.join(variables)}."
        raise WorkbenchError("missing_address", message)
    return region


def _profile_region(judge: Judge) -> str | None:
    """Reads the region of the AWS profile, if boto3 is there to do so."""
    try:
        boto3 = import_module("boto3")
    except ImportError:
        return None
    try:
        region: str | None = boto3.Session().region_name
    except credential_errors(judge) as error:
        raise WorkbenchError("missing_key", f"The judge {judge.label} cannot use your AWS profile. {error}.") from None
    return region
