"""The browser app's parts. The screens themselves are in the top-level `pages` folder."""
