"""The lab's routes. Each experiment has a module here, of the same name, for its page."""
