"""Ask: how a next-word model becomes a chatbot."""
