"""The Train section: what users train, import and store."""
