"""Findings as sentences, tiles and tables, worded once for the terminal, notebooks, pages and reports.

Each module words one subject as the plain blocks of `blocks`. `facts` picks the blocks for the terminal and notebooks,
and `report` those for a report. A text may mention a setting, so join texts with `+` or `joined`, never an f-string.
"""
