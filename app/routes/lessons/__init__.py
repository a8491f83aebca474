"""The Lessons section."""
