"""How the shipped spaces and the tokenizer are made. Only `wordlens rebuild` runs this."""
