#!/bin/sh
echo "rank ${RANK:-$OMPI_COMM_WORLD_RANK} of ${WORLD_SIZE:-$OMPI_COMM_WORLD_SIZE} is done"
