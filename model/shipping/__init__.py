"""How the shipped spaces, twins and tokenizer are made. Only `wordlens rebuild` runs this."""
