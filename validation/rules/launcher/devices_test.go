package launcher_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/testing/build"
)

func withoutGPUs(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].Resources.Limits = nil }

func TestProcesses(t *testing.T) {
	onePod, twoPods := plainJob.Pods(1).Limit(gpu, "4"), pyTorchJob.Limit(gpu, "4")
	mpi := mpiJob.Limit(gpu, "1").Leader(withoutGPUs)
	accelerate := "accelerate launch --num_machines 2 --machine_rank $RANK --main_process_ip $MASTER_ADDR --num_processes % t.py"
	testPairs(t, "launcher-processes", []pair{
		{"torchrun", twoPods, "torchrun --nproc-per-node % t.py", "8", "4", "--nproc-per-node is 8, but the container has 4 GPUs"},
		{"another vendor", plainJob.Limit("amd.com/gpu", "1"), "torchrun --nproc_per_node=% t.py", "2", "gpu", "has 1 GPU,"},
		{"the kind's field", twoPods.Set("spec.nprocPerNode", `"8"`), "torchrun % t.py", "", "--nproc_per_node=4", "spec.nprocPerNode: 8 processes"},
		{"the kind's field and a script", twoPods.Set("spec.nprocPerNode", `"8"`), "/start.sh %", "", "--nproc=4", "spec.nprocPerNode: 8 processes"},
		{"the elastic policy's", twoPods.Set("spec.elasticPolicy", `{"nProcPerNode":8,"minReplicas":2}`), "torchrun % t.py", "", "--nproc_per_node=4", "elasticPolicy.nProcPerNode"},
		{"accelerate with one pod's count", twoPods, accelerate, "4", "8", "which have 8 GPUs"},
		{"accelerate with too many", twoPods, accelerate, "16", "8", "--num_processes is 16"},
		{"accelerate with none for a machine", pyTorchJob, accelerate, "1", "2", "fewer than the 2 machines"},
		{"accelerate in one pod", onePod, "accelerate launch --num_processes % t.py", "8", "4", "has 4 GPUs"},
		{"deepspeed in one pod", onePod, "deepspeed --num_gpus=% t.py", "8", "4", "--num_gpus is 8"},
		{"deepspeed on workers", mpi, "deepspeed --hostfile /etc/mpi/hostfile --num_gpus=% t.py", "2", "1", "a worker has 1 GPU"},
		{"mpirun in one pod", onePod, "mpirun -np % t", "8", "4", "-np is 8"},
		{"mpirun on workers", mpi, "mpirun -np % t", "4", "2", "the workers have 2 GPUs"},
		{"every slot", mpi, "mpirun % t", "", "-N 1", "spec.slotsPerWorker: 2 processes"},
	})
	const eight = "torchrun --nproc_per_node=8 t.py"
	testSound(t, []sound{
		{"CPUs", plainJob, eight},
		{"one process for several GPUs", onePod, "torchrun --nproc_per_node=1 t.py"},
		{"MIG beside a GPU", onePod.Limit("nvidia.com/mig-1g.5gb", "4"), eight},
		{"shared GPUs", onePod.Select("cloud.google.com/gke-gpu-sharing-strategy", "mps"), eight},
		{"a claim", onePod.Container(func(c *corev1.Container) { c.Resources.Claims = []corev1.ResourceClaim{{Name: "a"}} }), eight},
		{"all of the node's", withEnv(onePod, "NVIDIA_VISIBLE_DEVICES=all"), eight},
		{"the Multi-Process Service", onePod, "nvidia-cuda-mps-control -d; " + eight},
		{"ranks that share through it", withEnv(mpi, "CUDA_MPS_PIPE_DIRECTORY=/mps"), "mpirun -np 4 t"},
		{"oversubscribed", mpi, "mpirun --oversubscribe -np 8 t"},
		{"a count that follows from the mapping", mpi, "mpirun --map-by ppr:1:socket t"},
		{"torchrun under mpirun", mpi, "mpirun -N 1 torchrun t.py"},
	})
}

func TestSlots(t *testing.T) {
	testPairs(t, "launcher-slots", []pair{
		{"the total", mpiJob, "mpirun -np % t", "5", "4", "asked for 5 processes, but there are 4 slots (2 pods × 2)"},
		{"v1", mpiJobV1, "mpiexec -n % t", "5", "4", "raise spec.slotsPerWorker"},
		{"one slot unless told", build.New("MPIJob"), "mpirun -np % t", "2", "1", "there is 1 slot"},
		{"sections", mpiJob, "mpirun -n 2 a : -n % b", "3", "2", "5 processes"},
		{"the operator's file by name", mpiJob, "mpirun --hostfile % -np 5 t", "/etc/mpi/hostfile", "/tmp/hosts", "4 slots"},
		{"a launcher that works", mpiJob.Set("spec.runLauncherAsWorker", "true"), "mpirun -np % t", "7", "6", "6 slots"},
		{"a v1 launcher with a GPU", mpiJobV1.Limit(gpu, "2"), "mpirun -np % t", "7", "6", "6 slots"},
		{"in each pod", mpiJob, "mpirun --map-by ppr:%:node t", "3", "2", "3 processes in each pod"},
		{"in each pod, within the total", mpiJob, "mpirun -np 3 -N % t", "3", "2", "3 processes in each pod"},
		{"more than each pod may have", mpiJob, "mpirun -npernode 1 -np % t", "3", "2", "allows only 2"},
	})
	testSound(t, []sound{
		{"oversubscribed", mpiJob, "mpirun --map-by :OVERSUBSCRIBE -np 8 t"},
		{"oversubscribed by a variable", withEnv(mpiJob, "OMPI_MCA_rmaps_base_oversubscribe=1"), "mpirun -np 8 t"},
		{"hosts of its own", mpiJob, "mpirun -H a:8 -np 8 t"},
		{"MPICH wraps around", mpiJob.Set("spec.mpiImplementation", `"MPICH"`), "mpirun -np 8 t"},
		{"fewer", mpiJob, "mpirun -np 1 t"},
		{"no hostfile", plainJob, "mpirun -np 8 t"},
	})
}

func TestHostfile(t *testing.T) {
	testPairs(t, "launcher-hostfile", []pair{
		{"beside the operator's", mpiJob, "deepspeed % t.py", "", "--hostfile=/etc/mpi/hostfile", "add --hostfile=/etc/mpi/hostfile"},
		{"unless it is copied", mpiJobV1, "% deepspeed t.py", "", "cp /etc/mpi/hostfile /job/;", "not in 2 workers"},
		{"several nodes", pyTorchJob, "deepspeed --num_nodes=2 % t.py", "", "--hostfile=/data/hosts", "--num_nodes is 2"},
		{"in every pod", pyTorchJob, "% t.py", "deepspeed", "torchrun", "2 pods do the same work"},
	})
}

func TestParallelism(t *testing.T) {
	onePod, group := plainJob.Pods(1).Limit(gpu, "4"), lws.Groups(2).Limit(gpu, "4")
	server := "python -m sglang.launch_server --nnodes 2" + inGroup
	testPairs(t, "launcher-parallelism", []pair{
		{"one pod", onePod, "vllm serve m --tensor-parallel-size %", "8", "4", "vLLM needs 8 GPUs (tensor 8), but on one node it has 4"},
		{"data parallelism", onePod, "vllm serve m -tp 2 -dp %", "4", "2", "(tensor 2 × data 4)"},
		{"over Ray", group, "vllm serve m --distributed-executor-backend ray -tp 4 -pp %", "3", "2", "the group has 8"},
		{"after Ray's script", group, "/ray.sh; python3 -m vllm.entrypoints.openai.api_server --tensor_parallel_size %", "16", "8", "the group has 8"},
		{"nothing joins the pods", group, "vllm serve m -tp %", "8", "4", "on one node"},
		{"on several nodes", group, server + " --tp-size %", "16", "8", "2 nodes like this one have 8"},
		{"uneven", group, server + " --tp %", "3", "4", "2 nodes cannot share 3 GPUs"},
		{"data parallelism across nodes", group, server + " --tp 8 --dp 2 %", "", "--enable-dp-attention", "SGLang refuses"},
	})
	testSound(t, []sound{
		{"no GPUs", lws, "vllm serve m -tp 8"},
		{"a Ray cluster elsewhere", onePod, "vllm serve m -tp 8 --distributed-executor-backend ray"},
		{"data-parallel ranks elsewhere", group, "vllm serve m -tp 4 -dp 16 --data-parallel-size-local 1"},
	})
}
