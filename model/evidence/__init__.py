"""Attempts to explain the result away, each as a measurement that could have gone either way."""
