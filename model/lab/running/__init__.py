"""Loading a model and making one pass of it, changed or as it is."""
