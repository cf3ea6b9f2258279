"""The app without a browser: quick, but it cannot tick fragments or draw charts."""

import html
import json
import re

import pytest
from streamlit.testing.v1 import AppTest

from workbench.shipped import shipped
from workbench.ui import navigation, server, sharing


class Screen:
    def __init__(self, path, query, password):
        self._unfolded = set()
        self.app = AppTest.from_file(str(server.ENTRY), default_timeout=60)
        self.app.run()
        if password:
            self.set("text_input", "Password", password, run=False).click("Sign in")
        self.app.switch_page(str(shipped("pages") / navigation.SCREENS[path].file))
        self.app.query_params.update(query)
        self.run()

    def unfold(self, key):
        """Opens an expander that is filled only when open. A browser would report it as open on every run."""
        self._unfolded.add(key)
        return self.run()

    def run(self):
        for key in self._unfolded:
            self.app.session_state[key] = True
        self.app.run()
        assert not self.app.exception
        assert "failed unexpectedly" not in self.text
        return self

    @property
    def text(self):
        """What was shown inertly, and the captions."""
        bodies = [one.proto.body for one in self.app.get("html")] + [one.value for one in self.app.caption]
        return html.unescape(re.sub(r"\s*(<[^>]*>\s*)+", " ", " ".join(bodies)))

    def all(self, kind, label):
        return [one for one in self.app.get(kind) if one.label.startswith(label)]

    def set(self, kind, label, value, place=0, run=True):
        self.all(kind, label)[place].set_value(value)
        return self.run() if run else self

    def click(self, label):
        self.all("button", label)[0].click()
        return self.run()

    def upload(self, label, name, content, run=True):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        data = content.encode() if isinstance(content, str) else content
        return self.set("file_uploader", label, (name, data, "application/octet-stream"), run=run)


@pytest.fixture
def visit():
    return lambda path, password=None, **query: Screen(path, query, password)


@pytest.fixture
def configure():
    """What the operator gave to `workbench app`."""
    yield lambda **flags: sharing.configure(flags)
    sharing.configure({})
