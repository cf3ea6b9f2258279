"""Why duels were won and lost: a model proposes themes in one study, and tags the duels with them in a second."""
