"""Each experiment, as the passes that it makes."""
