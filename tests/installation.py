"""Installs the package as a stranger would, and uses it offline from a read-only folder.

Usage: python -m tests.installation [--python EXECUTABLE] [--from-git] [--lowest]

It needs Linux's `unshare`, and takes about two minutes. `--lowest` installs the lowest version of
each dependency that pyproject.toml allows.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.support.files import ROOT

SESSION = """
set -e
ip link set lo up
mount --bind "$1" "$1" && mount -o remount,bind,ro "$1"
export PATH="$1/bin:/usr/bin:/bin"
rlga run quick --out quick
rlga solve gen-n101-k20-s7 --seconds 1 --out best.sol --plot best.png
rlga check gen-n101-k20-s7 best.sol
rlga instances list X | grep X-n101-k25
python -c '
import rlga_ray
for engine in ("paper", "memetic"):
    best = rlga_ray.solve("gen-n31-k4-s3", generations=9, engine=engine, controller="learned")
    assert not rlga_ray.check(best.instance, best.routes).faults
assert len(rlga_ray.load_results("quick").traces)
'
if rlga solve gen-n21-k4-s1 --generations 1 2>&1 | grep compiling; then exit 1; fi
"""


def lowest_versions():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [re.sub(">=([^,]+).*", r"==\1", requirement) for requirement in wanted]


def try_out(python, from_git, lowest, folder):
    environment, home = folder / "environment", folder / "home"
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    subprocess.run([python, "-m", "venv", environment], check=True)
    package = f"git+{ROOT.as_uri()}"
    if not from_git:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        [package] = folder.glob("*.whl")
    subprocess.run([*pip, "install", package, *(lowest_versions() if lowest else [])], check=True)
    home.mkdir()
    command = [
        "unshare",
        "--map-root-user",
        "--mount",
        "--net",
        "sh",
        "-c",
        SESSION,
        "sh",
        environment,
    ]
    subprocess.run(
        command, cwd=home, env={"HOME": home, "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}, check=True
    )
    assert (home / "quick/report.html").stat().st_size


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--from-git", action="store_true")
    parser.add_argument("--lowest", action="store_true")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        try_out(asked.python, asked.from_git, asked.lowest, Path(temporary))
    print("the installation works")
