"""Tokens as a person reads them. None of this needs a model."""
