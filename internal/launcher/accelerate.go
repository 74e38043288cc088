package launcher

import "github.com/muster-dev/muster/internal/launcher/word"

var accelerate = launcher{
	name:    Accelerate,
	entries: []entry{{"accelerate", "launch"}, {program: "accelerate-launch"}, {program: "accelerate.commands.launch"}},
	stems:   []string{"accelerate"},
	read:    readAccelerate,
}

var accelerateParser = argparse{
	valued: [][]string{
		{"--num_machines"},
		{"--num_processes"},
		{"--machine_rank"},
		{"--main_process_ip"},
		{"--main_process_port"},
		{"--rdzv_backend"},
		{"--deepspeed_multinode_launcher"},
		{"--mpirun_hostfile"},
	},
	switches: [][]string{
		{"--quiet", "-q"},
		{"--module", "-m"},
		{"--no_python"},
		{"--debug"},
		{"--cpu"},
		{"--multi_gpu"},
		{"--same_network"},
		{"--use_deepspeed"},
		{"--use_fsdp"},
		{"--use_megatron_lm"},
		{"--use_parallelism_config"},
		{"--enable_cpu_affinity"},
		{"--tpu"},
		{"--tpu_cluster"},
		{"--no_tpu_cluster"},
		{"--tpu_use_sudo"},
		{"--downcast_bf16"},
		{"--ipex"},
		{"--use_xpu"},
		{"--dynamo_use_fullgraph"},
		{"--dynamo_use_dynamic"},
		{"--dynamo_use_regional_compilation"},
		{"--fp8_use_autocast_during_eval"},
	},
	script: true,
	exact:  true,
}

// readAccelerate knows few defaults: a configuration file, which the image may hold unasked, fills in what is left out.
func readAccelerate(args []word.Word, env word.Environment) Launch {
	f := accelerateParser.parse(args)
	nodes := f.number("--num_machines", word.Gap)
	l := Launch{
		Remote:    always(false),
		MinNodes:  nodes,
		MaxNodes:  nodes,
		Processes: f.number("--num_processes", word.Gap),
		Backend:   f.text("--rdzv_backend", StaticRendezvous),
	}
	if nodes.Value > 0 {
		l.ProcessesPerNode = derive(l.Processes, l.Processes.Value/nodes.Value, true)
	}
	if nodes.Is(1) { // It hands torchrun no count, rank or address then, so the PET_ variables may still join nodes.
		if _, ok := env.Lookup("PET_NNODES"); ok {
			l.MinNodes, l.MaxNodes, l.Processes = Setting[int]{}, Setting[int]{}, Setting[int]{}
		}
		return l
	}
	l.Host, l.Port = f.text("--main_process_ip", word.Gap), f.number("--main_process_port", word.Gap)
	if f.has("--mpirun_hostfile") || f.has("--use_deepspeed") && !f.text("--deepspeed_multinode_launcher", "").Is("standard") {
		l.Remote = Setting[bool]{}
	} else if l.Backend.Is(StaticRendezvous) {
		l.NodeRank = f.number("--machine_rank", word.Gap)
	}
	return l
}
