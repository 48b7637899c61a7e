"""Distributed experiments with genetic algorithms on the capacitated vehicle routing problem."""

from typing import TYPE_CHECKING, Any

__version__ = "0.5.0"

if TYPE_CHECKING:
    from rlga_ray.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        """The API loads on first use, so that the command line starts quickly."""
        from importlib import import_module, util

        if not name.startswith("_") and not util.find_spec(f"{__name__}.{name}"):
            api = import_module(f"{__name__}.api")
            if name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
