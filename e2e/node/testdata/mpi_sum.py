import socket

from mpi4py import MPI

world = MPI.COMM_WORLD
total = world.allreduce(world.rank + 1)
print(f"rank {world.rank} of {world.size} has the sum {total} at {socket.gethostname()}\n", end="", flush=True)
