"""The Train section: what users train, import and store."""

from . import experiments, exports, importing, jobs, own_spaces, sharing, training, versus

ROUTERS = (
    training.router,
    jobs.router,
    importing.router,
    experiments.router,
    own_spaces.router,
    sharing.router,
    exports.router,
    versus.router,
    training.uploads,
    experiments.uploads,
    importing.uploads,
    own_spaces.uploads,
)
