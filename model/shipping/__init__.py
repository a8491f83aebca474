"""How the shipped spaces are made. Only `wordlens rebuild` runs this."""
