"""How surprised a model is by a text. The small model and the pretrained ones share all of this."""
