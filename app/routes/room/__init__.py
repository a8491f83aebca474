"""The room of phones."""
