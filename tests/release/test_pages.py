"""A released URL opens its page, on the workspace that the release stored."""

from urllib.parse import parse_qsl, urlsplit

from tests.ui.conftest import visit  # noqa: F401


def test_each_url_shows_what_it_names(release, stored, visit):  # noqa: F811
    wrong = []
    for url, text in release.surface["pages"].items():
        parts = urlsplit(url)
        screen = visit(parts.path.strip("/") or "overview", **dict(parse_qsl(parts.query)))
        # A selector lists every name, whichever is chosen.
        elements = [one for one in screen.app.main if one.type != "selectbox" and getattr(one, "proto", None)]
        shown = b"".join(one.proto.SerializeToString() for one in elements)
        if text["shows"].encode() not in shown or ("hides" in text and text["hides"].encode() in shown):
            wrong.append(url)
    assert wrong == []
