"""The findings of a comparison, computed from its calls and labels."""
