package launcher_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/launcher/shell"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/testing/build"
)

// A run is right exactly when it counts the pods that there are, and no more processes than GPUs.
func TestOnlyAWrongCountIsReported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pods, nodes := rapid.IntRange(2, 6).Draw(t, "pods"), rapid.IntRange(2, 6).Draw(t, "nodes")
		gpus, processes := rapid.IntRange(1, 4).Draw(t, "GPUs"), rapid.IntRange(1, 4).Draw(t, "processes")
		kind := rapid.SampledFrom([]struct {
			build.Builder
			rank, host string
		}{
			{jobSet, "JOB_COMPLETION_INDEX", "train-worker-0-0.train"},
			{namedJob, "JOB_COMPLETION_INDEX", "train-0.peers"},
			{lws.Groups(3), "LWS_WORKER_INDEX", "$LWS_LEADER_ADDRESS"},
			{pyTorchJob, "RANK", "$MASTER_ADDR"},
			{build.New("XGBoostJob"), "RANK", "$MASTER_ADDR"},
			{build.New("JAXJob"), "PROCESS_ID", "$COORDINATOR_ADDRESS"},
		}).Draw(t, "kind")
		script := fmt.Sprintf(rapid.SampledFrom([]string{
			"torchrun --nnodes=%d --nproc_per_node=%d --node_rank=$(%s) --master_addr=%s t.py",
			"cd /app && exec python3 -m torch.distributed.run --nnodes %d \\\n --nproc-per-node %d --node-rank ${%s} --master-addr %s t.py",
			"export PET_NNODES=%d PET_NPROC_PER_NODE=%d; PET_NODE_RANK=$%s env PET_MASTER_ADDR=%s torchrun t.py | tee log",
			"N=%d; P=%d; R=$%s; accelerate launch --num_machines $N --num_processes $((N*P)) --machine_rank $R --main_process_ip %s t.py",
		}).Draw(t, "spelling"), nodes, processes, kind.rank, kind.host)

		got := map[string]bool{}
		for _, f := range findings(t, running(kind.Pods(pods).Limit(gpu, fmt.Sprint(gpus)), script)) {
			got[f.Rule] = true
		}
		onePodsCount := strings.Contains(script, "accelerate") && nodes*processes == gpus
		if got["launcher-nodes"] != (nodes != pods) || got["launcher-processes"] != (processes > gpus || onePodsCount) || nodes == pods && got["launcher-rank"] ||
			got["launcher-rendezvous"] || got["launcher-address"] {
			t.Fatalf("got %v", got)
		}
	})
}

func TestBadInputDrawsNothing(t *testing.T) {
	const fault = "torchrun --nnodes=9" + c10d + " t.py\n"
	wantOnly(t, "launcher-nodes", "is 9", running(jobSet, fault))
	testSound(t, []sound{
		{"no parse", jobSet, fault + "if then ("},
		{"too large", jobSet, fault + "#" + strings.Repeat("a", shell.MaxScript)},
		{"too many launches", jobSet, strings.Repeat(fault, runs.MaxLaunches)},
	})
}

func TestManyMistakesGetAShortAnswer(t *testing.T) {
	entries := make([]string, 2000)
	for i := range entries {
		entries[i] = fmt.Sprintf("A%d=$(NONE%[1]d)", i)
	}
	if found := findings(t, withEnv(plainJob, entries...)); len(found) != 10 {
		t.Errorf("got %d findings, want 10", len(found))
	}
}

// FuzzScript holds any script, on any kind and size, to findings that have a place in the workload.
func FuzzScript(f *testing.F) {
	for kind := range build.Kinds() {
		for pods := range 3 {
			f.Add(uint8(kind), uint8(pods), "torchrun --nnodes=2 --node_rank=$X --master_addr=train-0.$X t.py; deepspeed t.py", "0")
			f.Add(uint8(kind), uint8(pods), "mpirun -np 9 t $(Y); vllm serve m -tp 4", "train-worker-0")
		}
	}
	f.Fuzz(func(t *testing.T, kind, pods uint8, script, value string) {
		b := build.New(build.Kinds()[int(kind)%len(build.Kinds())]).Pods(int(pods)).Limit(gpu, "1")
		for _, finding := range findings(t, withEnv(b, "X="+value, "MASTER_ADDR="+value).Template(scripted(script))) {
			if !strings.HasPrefix(finding.Field, "spec.") {
				t.Errorf("got %q", finding)
			}
		}
	})
}

func TestBillionsOfPodsAreNotVisited(t *testing.T) {
	wantOnly(t, "launcher-nodes", "pods meet", running(jobSet.Pods(100_000).Groups(math.MaxInt32), "torchrun --nnodes=2"+c10d+" t.py"))
}

func TestNoOtherValueIsShown(t *testing.T) {
	const secret = "hunter2"
	b := withEnv(jobSet, "TOKEN="+secret, "URL="+secret+"$(LATER)${TOKEN}", "LATER=1", "MASTER_ADDR=train-worker-0-0.a@"+secret)
	found := findings(t, running(b, "torchrun --nnodes=2"+c10d+" --rdzv_id=$TOKEN$HOSTNAME t.py $(NONE)"))
	found = append(found, findings(t, commanded(b, "run $(TOKEN)"))...)
	if text := fmt.Sprint(found); len(found) < 6 || strings.Contains(text, secret) {
		t.Errorf("got %s", text)
	}
}
