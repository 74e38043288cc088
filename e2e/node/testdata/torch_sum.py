import os
import socket
from datetime import timedelta

import torch
import torch.distributed as dist

dist.init_process_group("gloo", timeout=timedelta(seconds=int(os.environ.get("MEET_WITHIN", 600))))
rank, size = dist.get_rank(), dist.get_world_size()
total = torch.tensor(rank + 1)
dist.all_reduce(total)
print(f"rank {rank} of {size} has the sum {total.item()} at {socket.gethostname()}\n", end="", flush=True)
dist.destroy_process_group()
