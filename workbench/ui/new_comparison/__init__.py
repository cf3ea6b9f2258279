"""The parts of the New comparison page, from the files to the seal."""
