"""Lessons, and the room in which phones follow a teacher."""
