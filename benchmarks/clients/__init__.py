"""What the product is measured against. Each sends the bodies in a file, and prints how many verdicts it read."""
