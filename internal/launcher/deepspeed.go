package launcher

import "github.com/muster-dev/muster/internal/launcher/word"

var deepspeed = launcher{
	name:    DeepSpeed,
	entries: []entry{{program: "deepspeed"}, {program: "deepspeed.launcher.runner"}},
	stems:   []string{"deepspeed"},
	read:    readDeepSpeed,
}

var deepspeedParser = argparse{
	valued: [][]string{
		{"--hostfile", "-H"},
		{"--include", "-i"},
		{"--exclude", "-e"},
		{"--num_nodes"},
		{"--num_gpus", "--num_accelerators"},
		{"--node_rank"},
		{"--master_addr"},
		{"--master_port"},
	},
	switches: [][]string{
		{"--no_ssh"},
		{"--no_ssh_check"},
		{"--module"},
		{"--no_python"},
		{"--no_local_rank"},
		{"--force_multi"},
		{"--save_pid"},
		{"--elastic_training"},
		{"--bind_cores_to_rank"},
		{"--quiet", "-q"},
	},
	script: true,
}

// readDeepSpeed leaves unknown the counts and the address that are not given, since they come from the hostfile.
func readDeepSpeed(args []word.Word, _ word.Environment) Launch {
	f := deepspeedParser.parse(args)
	local, nodes := f.enabled("--no_ssh"), f.number("--num_nodes", word.Gap)
	l := Launch{
		Remote:           derive(local, !local.Value, true),
		MinNodes:         nodes,
		MaxNodes:         nodes,
		ProcessesPerNode: f.number("--num_gpus", word.Gap),
		Host:             f.text("--master_addr", word.Gap),
		Port:             f.number("--master_port", "29500"),
		Hostfile:         f.text("--hostfile", "/job/hostfile"),
		Hosts:            f.text("--include", ""),
	}
	l.Processes = product(nodes, l.ProcessesPerNode)
	if f.has("--exclude") {
		l.Hosts = Setting[string]{}
	}
	if local.Is(true) {
		l.NodeRank = f.number("--node_rank", word.Gap)
	}
	return l
}
