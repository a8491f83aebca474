"""The lab's public Python API. These names keep working; the modules behind them may move."""

from .ablation import run_ablation, switch_off
from .anatomy import config_of, describe_config, path_table
from .catalogue import DEFAULT_MODEL
from .context import run_context
from .distance import distance_steps
from .downloads import download
from .examples import PAIRS, prompts_of
from .fill import fill_blank
from .heads import head_maps
from .induction import run_induction
from .knockout import hide_tokens, run_knockout
from .lens import run_layers
from .models import load_model
from .order import run_order
from .pairs import compare_prompts, run_pair, scoreboard_steps
from .results import Pair
from .steps import run_to_end
from .writing import write_tokens

__all__ = [
    "DEFAULT_MODEL",
    "PAIRS",
    "Pair",
    "compare_prompts",
    "config_of",
    "describe_config",
    "distance_steps",
    "download",
    "fill_blank",
    "head_maps",
    "hide_tokens",
    "load_model",
    "path_table",
    "prompts_of",
    "run_ablation",
    "run_context",
    "run_induction",
    "run_knockout",
    "run_layers",
    "run_order",
    "run_pair",
    "run_to_end",
    "scoreboard_steps",
    "switch_off",
    "write_tokens",
]
