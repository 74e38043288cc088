#!/bin/sh
# torchrun starts this once all nodes have met. It saves importing PyTorch a second time.
touch /tmp/met
echo "rank $RANK of $WORLD_SIZE has met the others at ${POD:-$(hostname)}"
