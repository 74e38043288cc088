"""Runs the command of each pod on standard input, with the pods' names mapped to loopback, for at most argv[1] seconds.

It must be the first process of network, mount and PID namespaces of its own, so that all else ends with it.
"""
import json
import os
import socket
import subprocess
import sys
import tempfile
import time

pods = json.load(sys.stdin)
deadline = time.monotonic() + float(sys.argv[1])
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
with tempfile.NamedTemporaryFile("w") as hosts:
    for name in ["localhost", socket.gethostname()] + [pod["host"] for pod in pods]:
        print("127.0.0.1", name, file=hosts, flush=True)
    subprocess.run(["mount", "--bind", hosts.name, "/etc/hosts"], check=True)
    base = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"], "JAX_PLATFORMS": "cpu"}
    processes = [subprocess.Popen(pod["command"], env=base | pod["env"]) for pod in pods]
    try:
        sys.exit(max(abs(process.wait(deadline - time.monotonic())) for process in processes))
    except subprocess.TimeoutExpired:
        sys.exit("it hangs")
