"""What a recipe consists of: a model's sizes and its training settings."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Recipe:
    name: str
    _: KW_ONLY
    steps: int
    windows: int
    """Stretches of `context` words in one step."""
    learning_rate: float
    dim: int = 64
    context: int = 96
    weight_decay: float = 0.0
    """On the two word tables: the embeddings and the output layer."""
    head_decay: float = 0.0
    """On the other weights."""
    dropout: float = 0.0
    """The share of the numbers that enter the output layer which each step sets to zero."""
    betas: tuple[float, float] = (0.9, 0.999)
    cooldown: float = 0.0
    """The share of the steps, at the end, over which the learning rate falls to 0."""
    embedding_std: float = 1.0
    """The spread of the first embeddings. PyTorch's default is 1."""
    candidates: int | None = None
    """How many words each step scores (sampled softmax). None scores them all."""
    holds_out: bool = False
    """Whether 5 % of the text is kept from training, to measure the loss on."""

    def learning_rate_at(self, step: int) -> float:
        left = 1 - step / self.steps
        return self.learning_rate * (min(1.0, left / self.cooldown) if self.cooldown else 1.0)
