"""Where the experiments and instances that ship with the package are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel holds them inside the package, a checkout beside it.
_ROOT = PACKAGE if (PACKAGE / "experiments").is_dir() else PACKAGE.parent
EXPERIMENTS = _ROOT / "experiments"
INSTANCES = _ROOT / "instances"
