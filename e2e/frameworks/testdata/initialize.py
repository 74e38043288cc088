import os

import jax

# JAX reads the coordinator's address itself, and expects the other two to be passed in.
jax.distributed.initialize(num_processes=int(os.environ["JAX_NUM_PROCESSES"]), process_id=int(os.environ["JAX_PROCESS_ID"]))
print(f"rank {jax.process_index()} of {jax.process_count()} is done", flush=True)
jax.distributed.shutdown()
