"""Writers that turn the blocks of `workbench.presentation` into HTML, PDF, Markdown and spreadsheets."""
