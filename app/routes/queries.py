"""The query parameters that several JSON routes share."""

from typing import Annotated

from fastapi import Query

Step = Annotated[int | None, Query(description="One of `stored_steps`. By default, the last.")]
Position = Annotated[
    int | None, Query(description="The chosen word, counted from 0. By default, the last.")
]
Hidden = Annotated[
    tuple[int, ...], Query(max_length=128, description="Positions to hide, counted from 0.")
]
