"""What each experiment returns, with its finding. The values survive a trip through JSON.

A token is a readable string with its leading space. Where one character takes several tokens,
each shows the character and its part, as in "猫 (1/3)". Layers, heads and positions count from 0.
Contrasts, swings, effects and losses are in nats.
"""
