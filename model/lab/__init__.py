"""The lab: experiments on pretrained models.

`results`, `catalogue`, `examples`, `anatomy` and `steps` import neither torch nor transformers,
so a web server can use them. This file imports nothing, to keep it that way.
"""
