"""The lab's public Python API. These names keep working; the modules behind them may move."""

from ..arguments import explain_wrong_types
from .anatomy.describing import config_of, describe_config, path_table
from .chat.prompts import Prompt
from .examples import PAIRS, Pair, prompts_of
from .experiments.ask import reply_to
from .experiments.copying import run_induction
from .experiments.decided import run_block, skip_part
from .experiments.distance import distance_steps
from .experiments.effects import hide_tokens, run_knockout
from .experiments.fill import fill_blank
from .experiments.grow import grow_heads, try_sequence
from .experiments.heads import head_maps
from .experiments.layers import run_layers
from .experiments.meanings import run_context
from .experiments.order import run_order
from .experiments.pairs import compare_prompts, run_pair, scoreboard_steps
from .experiments.surprise import measure_surprise
from .experiments.switch_off import run_ablation, switch_off
from .experiments.transformer import trace_transformer, transformer_sums
from .experiments.writing import write_tokens
from .files.catalogue import DEFAULT_MODEL
from .files.downloads import download
from .running.models import load_model
from .steps import run_to_end
from .transformer.journey import follow
from .transformer.sums import open_sums

__all__ = [
    "DEFAULT_MODEL",
    "PAIRS",
    "Pair",
    "Prompt",
    "compare_prompts",
    "config_of",
    "describe_config",
    "distance_steps",
    "download",
    "fill_blank",
    "follow",
    "grow_heads",
    "head_maps",
    "hide_tokens",
    "load_model",
    "measure_surprise",
    "open_sums",
    "path_table",
    "prompts_of",
    "reply_to",
    "run_ablation",
    "run_block",
    "run_context",
    "run_induction",
    "run_knockout",
    "run_layers",
    "run_order",
    "run_pair",
    "run_to_end",
    "scoreboard_steps",
    "skip_part",
    "switch_off",
    "trace_transformer",
    "transformer_sums",
    "try_sequence",
    "write_tokens",
]

explain_wrong_types(globals())
