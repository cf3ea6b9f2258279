"""Finds out before anything is stored or spent whether a run can begin."""

import asyncio
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from workbench.errors import WorkbenchError
from workbench.judges.credentials import Access, find_access, own_address, unconfirmed_address
from workbench.judges.dialects import write_body
from workbench.judges.prices import WITH_PRICE
from workbench.judges.remote import Connection
from workbench.judges.reply import FATAL
from workbench.messages import in_app, setting
from workbench.output_files import check_output
from workbench.phrases import listed
from workbench.protocol import Judge, Sealed
from workbench.providers import PROVIDERS
from workbench.question import Request
from workbench.runner.files import reply_rows
from workbench.runner.options import price_for
from workbench.settings import RunOptions

_TEST_REQUEST = Request(None, 'Reply with this JSON object: {"justification": "A test.", "verdict": "tie"}', "margin")
_TEST_SECONDS = 60.0
_BASE_URL, _KEY_VARIABLE, _EXPORT = setting("base_url"), setting("api_key_env"), setting("export_requests")
_EXPORTED = re.compile(rb'\{"custom_id":"[0-9a-f]{40}","method":"POST",')


def check_ready(sealed: Sealed, options: RunOptions, asking: Collection[str] | None = None) -> None:
    """Raises if a run lacks a key, an address, a price, a batch API or a usable file.

    `asking` names the judges that have calls to make, where not all have. The others need nothing.
    """
    judges = [judge for judge in sealed.protocol.judges if judge.askable]
    asking = [judge.label for judge in judges] if asking is None else asking
    if options.by_file:
        _check_files(judges, options)
    else:
        resolve_servers(judges, options, loaded=sealed.loaded, asking=asking)
    judges = [judge for judge in judges if judge.label in asking]
    for judge in judges:
        if options.batch and not judge.traits.batch_api:
            names = listed([name for name, row in PROVIDERS.items() if row.batch_api])
            problem = setting("batch") + f" works with {names} judges, not with {judge.label}. "
            fix = "Leave it out, or write the requests to a file with " + _EXPORT + "."
            raise WorkbenchError("no_batch_api", problem + fix)
        if options.budget is not None and judge.paid and price_for(options, judge, batch=False) is None:
            problem = setting("budget", app="A budget") + f" needs a price, and that of {judge.label} is unknown. "
            fix = in_app(WITH_PRICE + ", or use " + setting("max_calls"), "under Limits, or set Most calls")
            raise WorkbenchError("unknown_price", problem + "Give it " + fix + ".")


def _check_files(judges: list[Judge], options: RunOptions) -> None:
    if all(judge.local for judge in judges):
        problem = _EXPORT + " and " + setting("import_replies") + " need a judge that is a model, such as "
        raise WorkbenchError("bad_option", problem + setting("judge", "offline:MODEL") + ".")
    source, target = options.import_replies, options.export_requests
    if source and not sum(1 for _ in reply_rows(source)):
        raise WorkbenchError("bad_replies", f"{source} holds no replies.")
    if source and target and source.resolve() == target.resolve():
        raise WorkbenchError("bad_option", _EXPORT + f" would overwrite the replies in {source}.")
    if target:
        check_output(target, _EXPORT, own_mark=_EXPORTED)


def resolve_servers(
    jury: Sequence[Judge], options: RunOptions, *, asking: Collection[str], loaded: bool = False
) -> list[tuple[Judge, Access]]:
    """Returns the remote judges that are being asked, each with the address and the key that hold for this run."""
    remote = [judge for judge in jury if judge.remote]
    named = _named_server(remote) if remote and (options.base_url or options.api_key_env) else []
    moved = []
    for judge in remote:
        address, variable = (options.base_url, options.api_key_env) if judge in named else (None, None)
        if loaded and judge.base_url and not address and judge.label in asking:
            raise unconfirmed_address("This study", judge.base_url)
        moved.append(_at_server(judge, address, variable, loaded=loaded))
    gated = _behind_gateway(moved) if options.header else []
    return [
        (judge, find_access(judge, options.keys.get(judge.label), options.header if judge in gated else None))
        for judge in moved
        if judge.label in asking
    ]


def _at_server(judge: Judge, address: str | None, variable: str | None, *, loaded: bool) -> Judge:
    """Returns the judge with the run's address and key variable in place of the sealed ones, where they are given."""
    address = address or judge.base_url
    # The sealed key variable was meant for the sealed address.
    if not loaded and (address or "").rstrip("/") == (judge.base_url or "").rstrip("/"):
        variable = variable or judge.api_key_env
    return judge.model_copy(update={"base_url": address, "api_key_env": variable})


def _behind_gateway(jury: list[Judge]) -> list[Judge]:
    """Picks the judges that the run's headers are for: those at an address that the user gave, or else all.

    They must be on one server, or a secret could go astray.
    """
    gated = [judge for judge in jury if own_address(judge)] or jury
    servers = {(own_address(judge) or judge.provider).split("://")[-1].partition("/")[0] for judge in gated}
    if len(servers) > 1:
        problem = "This jury is on several servers, so one " + setting("header") + " cannot stand for them."
        raise WorkbenchError("bad_option", problem)
    return gated


def _named_server(jury: list[Judge]) -> list[Judge]:
    """Picks the judges that the run's `base_url` and `api_key_env` are for.

    They must be on one server, or a key could go astray.
    """
    named = (
        [judge for judge in jury if judge.base_url or judge.traits.needs_address]
        or [judge for judge in jury if judge.api_key_env]
        or [judge for judge in jury if judge.traits.takes_address]
    )
    if not named:
        problem = f" are not for {jury[0].label}, which reads its SDK's usual variables."
        raise WorkbenchError("bad_option", _BASE_URL + " and " + _KEY_VARIABLE + problem)
    if len({judge.base_url or judge.provider for judge in named}) > 1:
        problem = "This jury is on several servers, so one " + _BASE_URL + " or " + _KEY_VARIABLE
        raise WorkbenchError("bad_option", problem + " cannot stand for them.")
    return named


def test_connection(judge: Judge, options: RunOptions) -> str:
    """Makes one tiny call, and says what answered."""
    if not judge.remote:
        return f"{judge.label} needs no connection."
    ((judge, access),) = resolve_servers([judge], options, asking=[judge.label])
    with ThreadPoolExecutor(1) as pool:  # The caller's thread may have an event loop already.
        return pool.submit(asyncio.run, _test_call(judge, access, min(options.timeout, _TEST_SECONDS))).result()


async def _test_call(judge: Judge, access: Access, timeout: float) -> str:
    """Asks the test question, again without any part that the server refuses."""
    connection, without = Connection(judge, access, timeout), None
    try:
        while without != connection.without:
            without = connection.without
            body = connection.encode(write_body(judge, connection.dialect, _TEST_REQUEST, without=without))
            reply = await connection.ask(body, "margin", (0, 1))
    finally:
        await connection.close()
    if reply.verdict.status != "valid":
        advice = " " + connection.advice(reply) if reply.trouble in FATAL else ""
        said = reply.reason if reply.reason.endswith(".") else reply.reason + "."
        raise WorkbenchError("connection_failed", f"{judge.label} gave no verdict. " + said + advice)
    plain = " It refuses the reply schema, and will be asked for plain JSON." if "schema" in connection.without else ""
    return f"{reply.served_model or judge.model} answered at {access.base_url}.{plain}"
