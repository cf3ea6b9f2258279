"""Results in forms that leave the workbench."""
