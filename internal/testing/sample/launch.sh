set -euo pipefail

# Networking
export NCCL_DEBUG=INFO
export NCCL_SOCKET_IFNAME=eth0
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-8}
ulimit -l unlimited

GPUS=8
NODE_RANK=${JOB_COMPLETION_INDEX}
BATCH=$((NODES * GPUS * 4))
OUTPUT=/checkpoints/${RUN_NAME}

cd /workspace && pip install -r requirements.txt
mkdir -p "$OUTPUT"

until getent hosts "$MASTER_ADDR"; do
  echo "waiting for $MASTER_ADDR"
  sleep 2
done

if [ "$NODE_RANK" = 0 ]; then
  nvidia-smi
  python prepare.py --output "$OUTPUT"
fi

RESUME=""
if [ -f "$OUTPUT/latest" ]; then
  RESUME="--resume $OUTPUT/latest"
fi

torchrun \
  --nnodes="$NODES" \
  --nproc_per_node=$GPUS \
  --node_rank=$NODE_RANK \
  --master_addr="$MASTER_ADDR" \
  --master_port=29500 \
  train.py \
  --batch-size $BATCH \
  --output "$OUTPUT" $RESUME 2>&1 | tee "$OUTPUT/log-$NODE_RANK"
