"""The watch: asks a sealed study again night after night, and tests whether its judge has changed."""
