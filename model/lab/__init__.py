"""The lab: experiments on pretrained models.

Only the modules that run a model import torch or transformers, so a web server can use the rest.
This file imports nothing, to keep it that way.
"""
