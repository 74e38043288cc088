"""Runs the command in argv once for each pod on standard input, with the pods' names mapped to loopback.

It must be started in network and mount namespaces of its own.
"""
import json
import os
import socket
import subprocess
import sys
import tempfile

DEADLINE_SECONDS = 600

pods = json.load(sys.stdin)
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
with tempfile.NamedTemporaryFile("w") as hosts:
    for name in ["localhost", socket.gethostname()] + [pod["host"] for pod in pods]:
        print("127.0.0.1", name, file=hosts, flush=True)
    subprocess.run(["mount", "--bind", hosts.name, "/etc/hosts"], check=True)
    base = {"PATH": os.environ["PATH"], "JAX_PLATFORMS": "cpu"}
    processes = [subprocess.Popen(sys.argv[1:], env=base | pod["env"]) for pod in pods]
    try:
        sys.exit(max(abs(process.wait(DEADLINE_SECONDS)) for process in processes))
    finally:
        for process in processes:
            process.kill()
