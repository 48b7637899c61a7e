"""The cluster's nodes, and which of them can be trusted with what."""

import ray

from rlga_ray.cluster.staffing import Node, Role
from rlga_ray.cluster.worker import Introduction
from rlga_ray.errors import Notify
from rlga_ray.experiment.environment import DECISIVE, versions

_NODE_LABEL = "ray.io/node-id"


class Nodes:
    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._usable: dict[str, Node] = {}
        self._hosts: dict[str, str] = {}
        self._barred: dict[str, str] = {}  # node id: reason
        self._gpu_faults: dict[str, str] = {}

    def survey(self) -> list[Node]:
        alive = {node["NodeID"]: node for node in ray.nodes() if node["Alive"]}
        self._hosts = {node_id: node["NodeManagerAddress"] for node_id, node in alive.items()}
        self._usable = {
            node_id: Node(
                cores=int(node["Resources"].get("CPU", 0)),
                gpus=0 if node_id in self._gpu_faults else int(node["Resources"].get("GPU", 0)),
            )
            for node_id, node in alive.items()
            if node_id not in self._barred
        }
        return list(self._usable.values())

    def selector(self, role: Role) -> dict[str, str]:
        """Ray's label selector for the nodes on which `role` belongs."""
        with_gpus = [node_id for node_id, node in self._usable.items() if node.gpus]
        if role is Role.SPARE_CORE:
            return {_NODE_LABEL: f"in({','.join(with_gpus)})"}
        avoided = [*self._barred, *(self._gpu_faults if role is Role.GPU else with_gpus)]
        return {_NODE_LABEL: f"!in({','.join(avoided)})"} if avoided else {}

    def admits(self, role: Role, actor: Introduction) -> bool:
        if actor.node not in self._hosts:
            self.survey()
        host = self._hosts.get(actor.node, actor.node)
        differences = [
            f"{package} {actor.versions.get(package)} where the driver has {versions()[package]}"
            for package in DECISIVE
            if actor.versions.get(package) != versions()[package]
        ]
        if differences:
            self._exclude(self._barred, actor.node, f"node {host} has {', '.join(differences)}")
            return False
        if actor.gpu_fault:
            reason = f"the GPUs of node {host} cannot be used: {actor.gpu_fault}"
            self._exclude(self._gpu_faults, actor.node, reason)
            return False
        # A waiting actor can land on a GPU node that joined after it was asked for.
        node = self._usable.get(actor.node)
        return node is not None and not (role is Role.CORE and node.gpus)

    def hopeless(self, needs_gpu: bool) -> str:
        """Why waiting is pointless: every node that could do the work has been found unfit."""
        if any(node.gpus or (node.cores and not needs_gpu) for node in self._usable.values()):
            return ""
        reasons = self._barred | (self._gpu_faults if needs_gpu else {})
        return "; ".join(reason for node_id, reason in reasons.items() if node_id in self._hosts)

    def describe(self) -> str:
        cores = sum(node.cores for node in self._usable.values())
        gpus = sum(node.gpus for node in self._usable.values())
        return f"the cluster has {cores} usable cores and {gpus} usable GPUs"

    def _exclude(self, reasons: dict[str, str], node_id: str, reason: str) -> None:
        if node_id not in reasons:
            reasons[node_id] = reason
            self._notify(f"{reason}; going on without")
