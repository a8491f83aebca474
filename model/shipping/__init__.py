"""How the shipped spaces and twins are made. Only `wordlens rebuild` runs this."""
