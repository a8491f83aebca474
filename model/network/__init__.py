"""The small model, in torch for training and in NumPy for the pages, and sampling from it."""
