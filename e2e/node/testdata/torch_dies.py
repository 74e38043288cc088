import sys
import time

import torch
import torch.distributed as dist

dist.init_process_group("gloo")
dist.all_reduce(torch.ones(1))
if dist.get_rank() == 1:
    sys.exit("the loss is NaN")
try:
    dist.all_reduce(torch.ones(1))
finally:
    # A pod's status shows when its torchrun ended, and on a busy machine that takes longer in one pod than in the next.
    time.sleep(20)
