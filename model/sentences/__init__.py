"""Sets of sentences: making one, searching it, and mapping it."""
