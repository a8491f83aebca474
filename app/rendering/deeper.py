"""Where each stage of the transformer's diagram leads: the view that goes deeper into it."""

from ...model.lab.questions import ONE_HEAD
from ...model.lab.transformer.journey import Journey
from ...model.lab.transformer.stages import Stage
from ...model.storage.library import DEFAULT_EXPERIMENT, EVERYDAY
from ..views import site
from .links import Links


def deeper(links: Links, journey: Journey, prompt: str, stage: Stage) -> tuple[str, str]:
    """The link's text and address. The address keeps the sentence."""
    is_small, at = journey.model == ONE_HEAD, journey.position
    small = {"experiment": DEFAULT_EXPERIMENT}
    match stage:
        case "tokens":
            return "See how text is cut up", links.url(site.TOKENS.path, text=prompt, **small)
        case "embeddings":
            subject = small if is_small else {"space": EVERYDAY}
            return "See these words on a map", links.url(site.MAP.path, words=prompt, **subject)
        case "attention" if is_small:
            return "See attention step by step", links.url(
                site.STEPS.path, text=prompt, position=at, **small
            )
        case "attention":
            head = {"model": journey.model, "head": f"{journey.layer}.{journey.head}"}
            return "See every head", links.url(site.HEADS.path, text=prompt, position=at, **head)
        case "feed-forward":
            part = {"model": journey.model, "part": f"{stage}-{journey.layer}"}
            return "Try skipping this part", links.url(site.DECIDED.path, prompt=prompt, **part)
        case "norm" | "blocks":
            return "See its guess after each layer", links.url(
                site.LAYERS.path, prompt=prompt, model=journey.model
            )
        case "output":
            model = None if is_small else journey.model
            return "Let it keep writing", links.url(
                site.WRITE.path, text=prompt, model=model, **small
            )
