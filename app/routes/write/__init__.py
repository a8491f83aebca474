"""The Write section."""

from . import tokens, word_by_word

ROUTERS = (word_by_word.router, tokens.router)
