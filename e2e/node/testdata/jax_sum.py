import os
import socket

import jax
import jax.numpy as jnp

# JAX reads the coordinator's address itself, and expects the other two to be passed in.
jax.distributed.initialize(num_processes=int(os.environ["JAX_NUM_PROCESSES"]), process_id=int(os.environ["JAX_PROCESS_ID"]))
rank, size = jax.process_index(), jax.process_count()
total = jax.pmap(lambda x: jax.lax.psum(x, "ranks"), axis_name="ranks")(jnp.array([rank + 1]))
print(f"rank {rank} of {size} has the sum {total.addressable_data(0).item()} at {socket.gethostname()}", flush=True)
jax.distributed.shutdown()
