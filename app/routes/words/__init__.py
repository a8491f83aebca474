"""The Words section."""
