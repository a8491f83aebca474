"""The Sentences section."""
