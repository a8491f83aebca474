"""Prints every figure beside its target. Name some benchmarks to run only those."""

import os
import platform
import sys
from importlib import import_module

import torch

NAMES = (
    *("serving", "costs", "at_once", "training", "knockout", "drawing", "classroom"),
    *("smoothness", "meaning", "importing", "reading", "writing", "ablation", "transformer"),
    *("sentences", "asking", "lab_queue", "agreement"),
)


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(NAMES):
        raise SystemExit(
            f"There is no benchmark “{min(unknown)}”. Choose from: {', '.join(NAMES)}."
        )
    processor = torch.cpu.get_capabilities().get("cpu_name", platform.machine())
    versions = f"Python {platform.python_version()}, torch {torch.__version__}"
    print(f"{processor}, {os.cpu_count()} cores, {versions}")
    for name in sys.argv[1:] or NAMES:
        print(f"\n{name}", flush=True)
        for what, figure, target in import_module(f"benchmarks.{name}").measure():
            shown = f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
            print(f"  {shown:>9}  {what}{f' (target: {target})' if target else ''}", flush=True)


if __name__ == "__main__":
    main()
