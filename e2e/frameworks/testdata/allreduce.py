import torch
import torch.distributed as dist

dist.init_process_group("gloo")
rank, size = dist.get_rank(), dist.get_world_size()
total = torch.tensor(rank + 1)
dist.all_reduce(total)
assert total.item() == size * (size + 1) // 2, total
print(f"rank {rank} of {size} is done", flush=True)
dist.destroy_process_group()
