import tempfile
import unittest
from pathlib import Path

from store import Store


class StoreTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.store = Store(Path(folder.name) / "todo.json")

    def test_items_are_saved(self):
        self.store.add("Buy milk")
        self.assertIn("Buy milk", self.store.path.read_text())

    def test_an_empty_item_is_refused(self):
        with self.assertRaises(ValueError):
            self.store.add("  ")
