"""The lab: experiments on pretrained models.

The web server imports these modules too, so they get torch only from `running/late_imports.py`.
"""
