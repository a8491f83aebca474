"""The readable model, its fast gradients, one pass and one step."""
