import pytest

from wordlens.model.results.numbers import fixed, percent, signed


@pytest.mark.parametrize("nearly_zero", [-0.004, -0.0, 0, 0.004])
def test_what_rounds_to_zero_has_no_sign(nearly_zero):
    assert [write(nearly_zero) for write in (fixed, signed, percent)] == ["0.00", "0.00", "0%"]


def test_other_numbers_keep_theirs():
    assert [write(-0.25) for write in (fixed, signed, percent)] == ["−0.25", "−0.25", "−25%"]
    assert [write(0.25) for write in (fixed, signed, percent)] == ["0.25", "+0.25", "25%"]
