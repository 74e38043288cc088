package launcher

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// container takes variables as NAME=value.
func container(command []string, env ...string) *corev1.Container {
	c := &corev1.Container{Command: command}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: value})
	}
	return c
}

func read(c *corev1.Container) *Container { return new(Reader).Read(&corev1.Pod{}, c) }

func launchOf(t *testing.T, script string) *Launch {
	t.Helper()
	launches := read(container([]string{"bash", "-c", script})).Launches()
	if len(launches) != 1 {
		t.Fatalf("%s: got %d launches, want 1", script, len(launches))
	}
	return launches[0]
}

// show puts a default in brackets.
func show[T comparable](s Setting[T]) string {
	return [...]string{Unknown: "?", Default: fmt.Sprintf("(%v)", s.Value), Given: fmt.Sprint(s.Value)}[s.State]
}

func settings(l *Launch) map[string]string {
	return map[string]string{
		"launcher": strings.Fields(string(l.Launcher))[0], "remote": show(l.Remote), "min": show(l.MinNodes), "max": show(l.MaxNodes),
		"rank": show(l.NodeRank), "each": show(l.ProcessesPerNode), "total": show(l.Processes), "host": show(l.Host),
		"port": show(l.Port), "backend": show(l.Backend), "id": show(l.ID), "standalone": show(l.Standalone),
		"hostfile": show(l.Hostfile), "hosts": show(l.Hosts), "over": show(l.Oversubscribe),
		"tp": show(l.TensorParallel), "pp": show(l.PipelineParallel), "dp": show(l.DataParallel),
	}
}

func TestLaunchers(t *testing.T) {
	for _, c := range []struct{ script, want string }{
		{"torchrun t.py", "launcher=torchrun min=(1) max=(1) each=(1) rank=(0) host=(127.0.0.1) port=(29500) backend=(static) standalone=(false)"},
		{"torchrun --nnodes=4 --nproc_per_node 8 --node-rank=1 --master_addr a.b --master-port=1 t.py", "min=4 max=4 each=8 rank=1 host=a.b port=1"},
		{"torchrun --nnode 2 --nproc=3 --nnodes 1:4 t.py", "min=1 max=4 each=3"},
		{"torchrun --nproc-per-node gpu -t3 -r 3 --role x -m pkg --nnodes 9", "min=(1) each=?"},
		{"torchrun --rdzv_backend c10d --rdzv_endpoint [::1]:5 --rdzv-id x --node_rank 0 t.py", "backend=c10d host=::1 port=5 id=x rank=?"},
		{"torchrun --rdzv_backend c10d --master_addr a t.py", "host=(localhost)"},
		{"torchrun --rdzv_endpoint a --master_addr b t.py", "backend=(static) rank=(0) host=a port=?"},
		{"torchrun --standalone --nnodes 2 --master_addr a t.py", "standalone=true min=2 host=localhost rank=?"},
		{"PET_NNODES=2 PET_NODE_RANK=1 PET_STANDALONE=0 MASTER_ADDR=a torchrun --node_rank 3 t.py", "min=2 rank=3 standalone=false host=(127.0.0.1)"},
		{"torchrun --nnodes $X --rdzv_endpoint=$X:29400 $X/t.py", "min=? host=? port=29400 each=(1)"},
		{"PET_NODE_RANK=1 torchrun --nnodes 2 $X --nproc_per_node 8 t.py", "min=2 each=? rank=? host=? backend=?"},
		{". env.sh; torchrun --nnodes 2 --node_rank 0 t.py", "min=2 rank=? each=?"},
		{"/usr/bin/python3.12 -u -W ignore -m torch.distributed.launch --use_env --nnodes 2 t.py", "launcher=torchrun min=2"},
		{"python -umtorch.distributed.run --nnodes 2 t.py", "min=2"},
		{"uv run -m torch.distributed.run --nnodes 2 t.py", "min=2"},

		{"mpirun --allow-run-as-root -x A -mca btl ^openib -bind-to none -np 8 python t.py -n 2", "launcher=mpirun remote=(true) total=8 over=(false) hosts=() hostfile=()"},
		{"mpiexec -genv A 1 -genv B=2 -ppn 2 -n 4 -f h a", "total=4 each=2 hostfile=h"},
		{"mpirun -n 1 a : -n 2 b", "total=3"},
		{"mpirun -n 1 a : b", "total=?"},
		{"mpirun -N 1 -H a:2,b:2 torchrun --nnodes 2 t.py", "launcher=mpirun total=? each=1 hosts=a:2,b:2"},
		{"mpirun --oversubscribe --np 8 a", "total=8 over=true"},
		{"mpirun --map-by ppr:4:node:OVERSUBSCRIBE a", "each=4 over=true"},
		{"mpirun --map-by=slot:nooversubscribe a", "over=(false)"},
		{"mpirun --mca rmaps_base_oversubscribe true a", "over=true"},
		{"PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe mpirun a", "over=true"},
		{"mpirun --new -np 8 --newer x --oversubscribe a", "total=8 over=?"},
		{"mpirun -np 8 $X a", "total=8 over=? hosts=?"},

		{"deepspeed t.py --num_nodes 2", "launcher=deepspeed remote=(true) min=? hostfile=(/job/hostfile)"},
		{"deepspeed -H h --num_nodes=2 --num_accelerators 8 --node_rank 1 t.py", "hostfile=h min=2 each=8 total=16 rank=?"},
		{"deepspeed --no_ssh --node_rank 1 --master_addr a -i a:0 t.py", "remote=false rank=1 host=a hosts=a:0"},
		{"deepspeed --no_ssh_check -e a t.py", "remote=(true) hosts=?"},

		{"accelerate launch --config_file c t.py", "launcher=accelerate min=? total=? host=? rank=?"},
		{"accelerate launch --multi_gpu --num-machines 2 --num_processes=9 --machine_rank 1 --main_process_ip a t.py", "min=2 total=9 each=4 rank=1 host=a"},
		{"accelerate-launch --num_machines 2 --rdzv_backend c10d --machine_rank 0 t.py", "backend=c10d rank=?"},
		{"accelerate launch --use_deepspeed --num_machines 2 --machine_rank 0 t.py", "remote=? rank=?"},
		{"PET_NNODES=2 accelerate launch --num_machines 1 --num_processes 8 t.py", "min=? total=? each=8"},

		{"vllm serve m", "launcher=vLLM tp=(1) total=(1) min=? remote=?"},
		{"vllm serve m --enforce-eager -tp 8 --pipeline_parallel_size=2 --distributed-executor-backend ray", "total=16 backend=ray remote=true"},
		{"python -m vllm.entrypoints.openai.api_server --model $X --tensor-parallel 4 -dp 2", "tp=4 dp=2 total=8"},
		{"vllm serve m -tp 2 -dp 8 --data-parallel-size-local 4", "dp=8 total=?"},
		{"vllm serve m --nnodes 2 -r 1 --headless", "min=2 rank=1 host=(127.0.0.1) remote=(false)"},
		{"vllm serve --config c -tp 2", "tp=2 pp=? total=?"},
		{"vllm serve $X -tp 2", "tp=2 total=?"},

		{"python3 -m sglang.launch_server --tp 16 --nnodes 2 --node-rank 1 --dist-init-addr a:5", "launcher=SGLang total=16 min=2 rank=1 host=a port=5"},
		{"sglang serve --tensor-parallel-size 2 --dp 4", "total=8 host=(127.0.0.1)"},
		{"sglang serve --tp-size 8 --dp-size 8 --enable-dp-attention --nccl-init-addr a:5", "total=8 host=a"},
	} {
		got := settings(launchOf(t, c.script))
		for pair := range strings.FieldsSeq(c.want) {
			if name, want, _ := strings.Cut(pair, "="); got[name] != want {
				t.Errorf("%s: %s is %s, want %s", c.script, name, got[name], want)
			}
		}
	}
}

func TestMentionsAreNoLaunches(t *testing.T) {
	for _, script := range []string{
		"pip install deepspeed accelerate vllm", "echo torchrun", "which mpirun", "command -v mpirun", "accelerate config",
		"vllm bench serve", "python t.py torchrun", "python -c torchrun", "# torchrun t.py", "./run-torchrun.sh",
	} {
		if got := read(container([]string{"sh", "-c", script})).Launches(); len(got) > 0 {
			t.Errorf("%s: got %s", script, got[0].Launcher)
		}
	}
}

func TestEveryEntryHasAStem(t *testing.T) {
	for _, l := range launchers {
		for _, e := range l.entries {
			if !slices.ContainsFunc(l.stems, func(stem string) bool { return strings.Contains(e.program, stem) }) {
				t.Errorf("%s has no stem", e.program)
			}
		}
	}
}

func TestSettingsKnowTheirPlace(t *testing.T) {
	c := container([]string{"torchrun", "--nnode", "2"}, "PET_NODE_RANK=1", "ADDR=a")
	c.Args = []string{"--master_addr=$(ADDR)", "t.py"}
	l := read(c).Launches()[0]
	got := []string{
		fmt.Sprint(l.MinNodes.Name, " ", l.MinNodes.Origin),
		fmt.Sprint(l.NodeRank.Name, " ", l.NodeRank.Origin),
		fmt.Sprint(l.Host.Name, " ", l.Host.Origin, l.Host.From),
	}
	if diff := cmp.Diff([]string{"--nnode command[2]", "PET_NODE_RANK env[0]", "--master_addr args[0] env[1]"}, got); diff != "" {
		t.Error(diff)
	}

	host := read(container([]string{"sh", "-c", "H=$ADDR; torchrun --master_addr=$H t.py"}, "ADDR=a")).Launches()[0].Host
	if host.Origin != (word.Origin{List: word.Command, Index: 2}) || host.From != (word.Origin{List: word.Env}) {
		t.Errorf("in a script: got %v from %v", host.Origin, host.From)
	}
}

func TestEntryPointMaySetAnyVariable(t *testing.T) {
	l := read(&corev1.Container{Args: []string{"torchrun", "--nnodes=2", "t.py"}}).Launches()[0]
	if !l.MinNodes.Is(2) || l.Host.Known() || l.NodeRank.Known() {
		t.Errorf("got %v", settings(l))
	}
}

func TestOneReaderServesSeveralPods(t *testing.T) {
	var reader Reader
	for rank := range 3 {
		c := container([]string{"sh", "-c", "torchrun --node_rank=$INDEX t.py"}, fmt.Sprint("INDEX=", rank))
		if got := reader.Read(&corev1.Pod{}, c).Launches()[0].NodeRank; !got.Is(rank) {
			t.Errorf("got %s, want %d", show(got), rank)
		}
	}
}

func TestScriptWithoutLauncherIsNotParsed(t *testing.T) {
	c := read(container([]string{"sh", "-c", "python t.py --at $(date) $X"}))
	if c.Launches() != nil || c.Mistakes() != nil || c.trace != nil {
		t.Error("the script was traced")
	}
}
