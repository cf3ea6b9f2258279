"""Chooses the terms to hide, from the campaigns' model ids or, where they have none, from their own names."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.campaign import Campaign
from workbench.errors import WorkbenchError, some
from workbench.messages import setting
from workbench.redaction.matching import Finder, Terms, folded, is_introduction, key_of
from workbench.redaction.ordinary import is_ordinary

_VENDORS = frozenset(
    """ai21 amazon anthropic azure azureopenai bedrock cohere converse fireworks google groq huggingface meta microsoft
    mistralai nvidia ollama openai openrouter together vertex vllm xai""".split()  # noqa: SIM905
)
_BEDROCK = re.compile(r"^(?:(?:us|eu|apac|au|jp|us-gov|global)\.)?(?:ai21|[a-z]{4,})\.(?=[a-z]{3})", re.IGNORECASE)
_REGION = re.compile(r"^(?:us|eu|apac|au|jp|us-gov|global)\.")
_WEIGHTS = re.compile(r"\.(?:gguf|bin|pt|safetensors)$", re.IGNORECASE)
_PART = re.compile(r"[^-_\s:@]+(?:(?<=\d)-\d{1,2}(?![^-_\s:@]))*")
"""A word of an id. A version or a date that is written with hyphens, as in `3-5`, is one word."""
_FAMILY = re.compile(r"[^\W\d_]{3,}")
_TIER = re.compile(r"claude (?:([\d. ]+) )?(opus|sonnet|haiku)((?:[ .]\d\b)*)")
_ALSO_CALLED = {"gpt": "chatgpt"}
_MOST_PARTS = 12


def choose_terms(campaigns: Sequence[Campaign], given: Iterable[str] = (), kept: Iterable[str] = ()) -> Terms:
    """Lists what to hide from the judge, on both sides alike. `given` and `kept` are the user's own choices."""
    own = own_terms(given, kept)
    keys = {key_of(term) for term in own.kept}
    names, doubtful, families = set[str](), set[str](), set[str]()
    for campaign in campaigns:
        for source in campaign.models or [campaign.name]:
            name = _without_vendor(source) if campaign.models else source
            if keys & {key_of(source), key_of(name)} or is_ordinary(name):
                continue
            families.update(_families(name))
            for form in _forms(source, name):
                is_id = bool(campaign.models) and form in (source, name) and source.endswith(form)
                (names if is_id or _has_figure(form, bool(campaign.models)) else doubtful).add(form)
        if campaign.models and _is_folder(campaign) and not is_ordinary(campaign.name):
            doubtful.add(campaign.name)
    plain = _written_as_words(doubtful - names, campaigns)
    names |= doubtful - plain
    found = Terms(names=_tidy(names, keys), families=_tidy(families | plain, keys | set(map(key_of, names))))
    return _without_unused(found, campaigns)._replace(given=own.given, kept=own.kept)


def with_new_names(terms: Terms, before: Sequence[Campaign], now: Sequence[Campaign]) -> Terms:
    """Adds the names that grown campaigns call for, but none that would change the requests of the old tasks."""
    fresh, known = choose_terms(now, terms.given, terms.kept), set(map(key_of, terms.hidden))
    added = Terms(names=_tidy(fresh.names, known), families=_tidy(fresh.families, known))
    if not any(added):
        return terms
    find = Finder(added)
    known |= {key_of(hit.term) for text in _texts(before) for hit in find(text)}
    return terms._replace(
        names=_tidy([*terms.names, *_tidy(added.names, known)]),
        families=_tidy([*terms.families, *_tidy(added.families, known)]),
    )


def own_terms(given: Iterable[str], kept: Iterable[str]) -> Terms:
    """Tidies the user's terms, and refuses one that is to be both hidden and kept."""
    terms = Terms(given=_tidy(given), kept=_tidy(kept))
    keys = set(map(key_of, terms.kept))
    if both := [term for term in terms.given if key_of(term) in keys]:
        where = setting("redact") + " and " + setting("no_redact")
        raise WorkbenchError("bad_setting", f"{some(both)} cannot be in both " + where + ". Take it out of one.")
    return terms


def _tidy(terms: Iterable[str], unwanted: Iterable[str] = ()) -> tuple[str, ...]:
    """Sorts terms, with one spelling of each and none whose key is unwanted."""
    by_key = {key_of(term): term.strip() for term in sorted(terms, reverse=True)}
    return tuple(by_key[key] for key in sorted(by_key.keys() - {"", *unwanted}))


def _without_vendor(model: str) -> str:
    """Takes off what says where a model is served: `openai/`, `ollama:chat:`, `us.anthropic.`, an ARN, a folder."""
    steps = re.split(r"[/\\]", model.strip())
    name = _WEIGHTS.sub("", next((step for step in reversed(steps) if not _is_route(step)), steps[-1]))
    while ":" in name and _is_route(name.partition(":")[0]):
        name = name.partition(":")[2]
    name = _BEDROCK.sub("", name) if _BEDROCK.match(name) else _REGION.sub("", name)
    vendor, _, rest = name.partition("-")
    return rest if vendor.lower() in _VENDORS and _FAMILY.match(rest) and not is_ordinary(rest) else name


def _is_route(step: str) -> bool:
    return step.lower() in _VENDORS or is_ordinary(step)


def _forms(source: str, name: str) -> Iterator[str]:
    """Yields an id, and each shorter name that is left as its date, tag and size come off the end."""
    yield source
    yield name
    for part in list(_PART.finditer(name))[:_MOST_PARTS]:
        form = name[: part.end()]
        if not is_ordinary(form) and not form.isalpha():  # a lone word is a family
            yield form
    if match := _TIER.match(key_of(name)):  # its makers and its users write the version and the tier in either order
        tier, version = match[2], (match[1] or match[3]).strip().replace(" ", ".")
        if version:
            yield from (f"claude {version} {tier}", f"claude {tier} {version}", f"{tier} {version}")


def _families(name: str) -> Iterator[str]:
    if (word := _FAMILY.match(name)) and not is_ordinary(word[0]):
        yield word[0].lower()
        if word[0].lower() in _ALSO_CALLED:
            yield _ALSO_CALLED[word[0].lower()]


def _has_figure(form: str, of_model: bool) -> bool:
    """Tells whether a number marks a form as a name. `o3` is one for a model, but `a1` is no name for a file."""
    return any(map(str.isdigit, form)) and (of_model or len(form) > 2)


def _is_folder(campaign: Campaign) -> bool:
    return any(submission.files for submission in campaign.submissions.values())


def _texts(campaigns: Iterable[Campaign]) -> Iterator[str]:
    """Yields every text of the campaigns that a judge may come to see, in this study or in an audit of it."""

    def within(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list | tuple):
            for inner in value.values() if isinstance(value, dict) else value:
                yield from within(inner)

    for campaign in campaigns:
        for submission in campaign.submissions.values():
            record = submission.to_record()
            for label in ("task_id", "sample", "category", "cluster", "model", "extra"):
                record.pop(label, None)
            yield from within(record)


def _written_as_words(forms: set[str], campaigns: Sequence[Campaign]) -> set[str]:
    """Finds the forms that the work writes in lower case like any other words, as it does for `chemistry.jsonl`."""
    plain = {form for form in forms if len(form) <= 2 and form.isascii()}
    if forms - plain:
        find = Finder(Terms(names=tuple(sorted(forms))))
        for text in _texts(campaigns):
            for hit in find(text):
                written, before = text[hit.start : hit.end], text[hit.start - 1 : hit.start]
                if before.isspace() and written.islower() and written == folded(written):
                    plain.update([] if is_introduction(text, hit) else [hit.term])
    keys = set(map(key_of, plain))
    return {form for form in forms if key_of(form) in keys}


def _without_unused(found: Terms, campaigns: Sequence[Campaign]) -> Terms:
    """Drops what comes of a file's name and is in no text, so that renaming such a file leaves the seal as it is."""
    named = [campaign for campaign in campaigns if campaign.models or _is_folder(campaign)]
    if not any(found) or len(named) == len(campaigns):
        return found
    find = Finder(found)
    wanted = {hit.term for text in _texts(campaigns) for hit in find(text)}
    wanted.update(*choose_terms(named))
    return Terms(*(tuple(term for term in terms if term in wanted) for terms in found))
