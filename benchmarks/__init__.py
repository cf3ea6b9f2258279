"""Measurements of the product: its statistics by simulation, and its speed. See docs/benchmarks.md."""
