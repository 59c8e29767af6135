"""Starts a Ray cluster of two nodes on loopback, prints its address, and keeps it until standard input ends."""

import json
import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

# Even with usage reporting off, Ray's dashboard process asks cloud metadata addresses where it is.
Node.start_api_server = lambda *arguments, **keywords: None

cluster = Cluster()
usual = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "include_log_monitor": False}
cluster.add_node(**usual, include_dashboard=False, no_monitor=True)
second = cluster.add_node(**usual)
raylet = second.all_processes["raylet"][0].process.pid
print("ready", json.dumps({"address": cluster.address, "second": raylet}), flush=True)
sys.stdin.read()
cluster.shutdown()
