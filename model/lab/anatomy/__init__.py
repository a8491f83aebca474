"""A model's make-up, from its config alone."""
