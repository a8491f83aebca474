"""The lab: experiments on pretrained models.

Only `running/` and `passes/` import torch or transformers, so a web server can use the rest.
This file imports nothing, to keep it that way.
"""
