"""The experiments on a stand-in for Apple's GPU, which has no float64."""

import pytest
import torch

from wordlens.model.lab.examples import PAIRS
from wordlens.model.lab.experiments.fill import fill_blank
from wordlens.model.lab.running.models import load_model

from .test_sharing import EXPERIMENTS


class OnDevice(torch.Tensor):
    """Whatever is computed from such a tensor is one too, until `.cpu()` is called."""

    @classmethod
    def __torch_function__(cls, function, types, arguments=(), options=None):
        if function is torch.Tensor.numpy:
            raise TypeError("NumPy cannot read a tensor that is on the device.")
        result = super().__torch_function__(function, types, arguments, options)
        if function is torch.Tensor.cpu:
            return result.as_subclass(torch.Tensor)
        if isinstance(result, torch.Tensor) and result.dtype == torch.float64:
            raise TypeError("The device has no float64.")
        return result


def on_device(folder):
    model = load_model(folder)
    table = model.network.get_input_embeddings()
    table.weight = torch.nn.Parameter(table.weight.as_subclass(OnDevice), requires_grad=False)
    return model


@pytest.fixture(scope="module")
def decoder(tiny_folder):
    return on_device(tiny_folder("gpt2"))


def test_the_stand_in_refuses_float64_until_a_result_is_moved(decoder):
    with decoder.running() as network:
        logits = network(decoder.tensor([[5, 6]])).logits
    with pytest.raises(TypeError, match="no float64"):
        logits.double()
    assert logits.cpu().double().dtype == torch.float64


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_gives_the_same_result_without_float64_on_the_device(decoder, tiny, name):
    assert EXPERIMENTS[name](decoder, PAIRS[0]) == EXPERIMENTS[name](tiny("gpt2"), PAIRS[0])


def test_a_blank_needs_no_float64_on_the_device(tiny, tiny_folder):
    encoder, text = on_device(tiny_folder("bert", encoder=True)), "The ___ was big"
    assert fill_blank(encoder, text) == fill_blank(tiny("bert", encoder=True), text)
