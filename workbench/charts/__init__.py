"""Plotly charts, built once for both pages and reports."""
