"""Which models the lab offers, where their files are, and how they get there."""
