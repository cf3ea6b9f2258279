"""Findings as sentences, tiles and tables, worded once for the terminal, notebooks, pages and reports."""
