"""Statistics: pure functions over numbers. docs/method.md gives each formula and its reason."""
