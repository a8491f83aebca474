"""One model serves everyone: no experiment may leave a trace on it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, zip_longest

import pytest
import torch
from pydantic import TypeAdapter

from wordlens.model.errors import InputError
from wordlens.model.lab.anatomy import describing as anatomy
from wordlens.model.lab.anatomy.families import BASE_2017
from wordlens.model.lab.examples import PAIRS, prompts_of
from wordlens.model.lab.experiments.copying import run_induction
from wordlens.model.lab.experiments.distance import distance_steps
from wordlens.model.lab.experiments.effects import hide_tokens, run_knockout
from wordlens.model.lab.experiments.heads import run_heads
from wordlens.model.lab.experiments.layers import run_layers
from wordlens.model.lab.experiments.meanings import run_context
from wordlens.model.lab.experiments.order import run_order
from wordlens.model.lab.experiments.pairs import compare_prompts, run_pair, scoreboard_steps
from wordlens.model.lab.experiments.switch_off import run_ablation, switch_off
from wordlens.model.lab.experiments.writing import write_tokens
from wordlens.model.lab.running.long_prompts import has_cache
from wordlens.model.lab.running.models import LoadedModels
from wordlens.model.lab.steps import NO_ROOM, run_to_end

EXPERIMENTS = {
    "heads": lambda model, pair: run_heads(model, pair.sentence)[0],
    "pair": run_pair,
    "prompts": lambda model, pair: compare_prompts(model, prompts_of(pair), ["car", "the"]),
    "scoreboard": lambda model, pair: run_to_end(scoreboard_steps(model, [pair])),
    "knockout": lambda model, pair: run_knockout(model, pair.sentence, ["car", "the"]),
    "hiding": lambda model, pair: hide_tokens(model, pair.sentence, ["car", "the"], [1, 3]),
    "order": lambda model, pair: run_order(model, pair.sentence),
    "distance": lambda model, pair: run_to_end(distance_steps(model, pair, most_words=32)),
    "writing": lambda model, pair: write_tokens(model, pair.sentence, 3),
    "layers": lambda model, pair: run_layers(model, pair.sentence),
    "context": lambda model, pair: run_context(model, "Answer", prompts_of(pair)),
    "ablation": lambda model, pair: run_ablation(model, pair.sentence, ["car", "the"]),
    "off": lambda model, pair: switch_off(model, pair.sentence, ["car", "the"], ["0.1", "1.2"]),
    "induction": lambda model, pair: run_induction(model),
}


def state_of(model):
    run_heads(model, "a")  # transformers adds its own recording hooks on first use
    network = model.network
    return (
        network.config.to_json_string(),
        network.config._attn_implementation,
        [(len(m._forward_hooks), len(m._forward_pre_hooks), m.training) for m in network.modules()],
        [path for path, m in network.named_modules() if "forward" in vars(m)],
        [weights.numpy().tobytes() for weights in network.state_dict().values()],
        model.tokenizer.backend_tokenizer.to_str(),
        torch.is_grad_enabled(),
        torch.is_inference_mode_enabled(),
    )


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_results_survive_json(tiny, name):
    result = EXPERIMENTS[name](tiny("gpt2"), PAIRS[0])
    adapter = TypeAdapter(type(result))
    assert adapter.validate_json(adapter.dump_json(result)) == result


def test_anatomy_survives_json():
    for result in (
        anatomy.describe_config(anatomy.config_of(BASE_2017)),
        *anatomy.path_table(9),
    ):
        adapter = TypeAdapter(type(result))
        assert adapter.validate_json(adapter.dump_json(result)) == result


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_leaves_no_trace_whichever_of_its_passes_fails(tiny, name):
    model, passes = tiny("gpt2"), []
    has_cache(model)  # tried once, and not among the passes
    before, last_step = state_of(model), model.network.transformer.ln_f
    with last_step.register_forward_hook(lambda *_: passes.append(1)):
        EXPERIMENTS[name](model, PAIRS[0])
    assert passes and state_of(model) == before
    for failing in range(len(passes)):
        with last_step.register_forward_hook(fail_at(failing)), pytest.raises(RuntimeError):
            EXPERIMENTS[name](model, PAIRS[0])
        assert state_of(model) == before


def fail_at(call):
    calls = count()

    def hook(*_):
        if next(calls) == call:
            raise RuntimeError("Out of memory, say.")

    return hook


def test_generators_stepped_in_turn_equal_their_solo_runs(model):
    def start():
        return [
            distance_steps(model, PAIRS[0], most_words=32),
            run_knockout.__wrapped__(model, prompts_of(PAIRS[1])[0], ["car", "the"]),
            scoreboard_steps(model, PAIRS[:3]),
            run_ablation.__wrapped__(model, PAIRS[2].sentence, ["car", "the"]),
            run_induction.__wrapped__(model),
            write_tokens.__wrapped__(model, "The car", 9, 1, 0, ()),
        ]

    before, solo, turns = state_of(model), [list(steps) for steps in start()], []
    with ThreadPoolExecutor(1) as other_thread:
        for turn in zip_longest(*start()):
            turns.append(turn)
            assert state_of(model) == before
            assert other_thread.submit(model.lock.acquire, blocking=False).result()
            other_thread.submit(model.lock.release).result()
    assert turns == list(zip_longest(*solo))


def test_thirty_requests_at_once_equal_their_solo_runs_while_one_fails(tiny):
    model, experiments = tiny("gpt2"), list(EXPERIMENTS.values())
    pairs = [pair for pair in PAIRS if run_pair(model, pair).first_token]
    requests = [(experiments[i % len(experiments)], pairs[i % len(pairs)]) for i in range(30)]
    solo = [experiment(model, pair) for experiment, pair in requests]
    poison = model.tokenizer.encode("~~")

    def fail_on_poison(_, inputs):
        if inputs[0][0, :2].tolist() == poison:
            raise InputError("Poisoned midway.")

    table = model.network.get_input_embeddings()
    with table.register_forward_pre_hook(fail_on_poison), ThreadPoolExecutor(31) as pool:
        futures = [pool.submit(experiment, model, pair) for experiment, pair in requests[:15]]
        failing = pool.submit(run_knockout, model, "~~ the car", ["car", "the"])
        futures += [pool.submit(experiment, model, pair) for experiment, pair in requests[15:]]
    assert [future.result() for future in futures] == solo
    assert isinstance(failing.exception(), InputError)


def test_the_light_modules_need_neither_torch_nor_transformers():
    code = (
        "import sys; from wordlens.model.lab.files import catalogue, downloads, model_files;"
        "from wordlens.model.lab import experiments; experiments.all_questions();"
        "from wordlens.model.lab.anatomy import describing;"
        "model_files.is_downloaded(catalogue.DEFAULT_MODEL);"
        "print({'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_experiment_waits_while_the_models_in_memory_are_in_use(tiny_folder):
    models = LoadedModels(limit=1)
    names = [tiny_folder("gpt2"), tiny_folder("llama")]
    first, second = (models.steps(name, lambda model: iter([model.name] * 2)) for name in names)
    assert (next(first), next(second), next(second)) == (names[0], NO_ROOM, NO_ROOM)
    first.close()
    assert (next(second), models.names()) == (names[1], [names[1]])


def test_an_urgent_experiment_gets_a_spare_place_for_its_model(tiny_folder):
    models = LoadedModels(limit=1)
    held, urgent, later = (tiny_folder(kind) for kind in ("gpt2", "llama", "opt"))
    under_way = models.steps(held, lambda model: iter([model.name] * 2))
    next(under_way)
    assert list(models.steps(urgent, lambda model: iter([model.name]), is_urgent=True)) == [urgent]
    assert (models.names(), list(under_way)) == ([held, urgent], [held])
    models.get(later)
    assert models.names() == [later]
