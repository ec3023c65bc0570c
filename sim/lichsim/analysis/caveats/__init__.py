"""The warnings that go with an answer: what limits it, and what would give a better one."""
