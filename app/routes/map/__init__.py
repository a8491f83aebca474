"""The Map section."""
