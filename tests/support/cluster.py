"""Real Ray nodes on loopback, ended by process id."""

import os
import secrets
import shutil
import socket
import sys
import tempfile
from pathlib import Path

from tests.support import isolation
from tests.support.commands import Background, wait_for

BIN = Path(sys.executable).parent
_COMMON = [
    "--block",
    "--node-ip-address=127.0.0.1",
    "--object-store-memory=100000000",
    "--min-worker-port=0",
    "--max-worker-port=0",
]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class LoopbackCluster:
    """A head that runs no trials, and the nodes that are added to it."""

    def __enter__(self):
        assert isolation.IS_ISOLATED
        self.folder = Path(tempfile.mkdtemp(prefix="ray-test-", dir="/tmp"))
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")  # no metadata probe
        self.address, self.url = f"127.0.0.1:{free_port()}", None
        self.nodes = []
        os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.kill()
        shutil.rmtree(self.folder)
        del os.environ["RAY_AUTH_TOKEN"]

    def start_head(self, dashboard=False):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        return self._start(
            "--head",
            f"--port={self.address.split(':')[1]}",
            f"--temp-dir={self.folder}",
            f"--include-dashboard={dashboard}",
            f"--dashboard-port={port}",
            "--num-cpus=0",
            # Notice a dead node in seconds.
            env={"RAY_health_check_period_ms": "500", "RAY_health_check_failure_threshold": "4"},
        )

    def add_node(self, cores=1, gpus=0, env=None):
        resources = f"--num-cpus={cores}", f"--num-gpus={gpus}"
        own_folder = f"--temp-dir={self.folder}/{len(self.nodes)}"
        return self._start(f"--address={self.address}", own_folder, *resources, env=env)

    def _start(self, *arguments, env=None):
        environment = {
            "HOME": str(self.folder),
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9",
            "PYTHONUNBUFFERED": "1",
        }
        agent = f"--dashboard-agent-listen-port={free_port()}"
        log = self.folder / f"node-{len(self.nodes)}.log"
        command = [BIN / "ray", "start", *_COMMON, agent, *arguments]
        node = Background(command, log, environment | (env or {}))
        self.nodes.append(node)
        wait_for(lambda: "runtime started" in log.read_text() or node.process.poll() is not None)
        assert node.process.poll() is None, log.read_text()
        return node
