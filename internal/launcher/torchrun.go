package launcher

import (
	"strings"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// StaticRendezvous is the back end under which each node must be told its rank.
const StaticRendezvous = "static"

var torchrun = launcher{
	name:    Torchrun,
	entries: []entry{{program: "torchrun"}, {program: "torch.distributed.run"}, {program: "torch.distributed.launch"}},
	stems:   []string{"torchrun", "torch.distributed."},
	read:    readTorchrun,
}

var torchrunParser = argparse{
	valued: [][]string{
		{"--nnodes"},
		{"--nproc-per-node"},
		{"--node-rank"},
		{"--master-addr"},
		{"--master-port"},
		{"--rdzv-backend"},
		{"--rdzv-endpoint"},
		{"--rdzv-id"},
	},
	switches: [][]string{
		{"--standalone"},
		{"--module", "-m"},
		{"--no-python"},
		{"--run-path"},
		{"--virtual-local-rank"},
		{"--use-env"},
	},
	script: true,
}

// torchrunVariables stand in for the flags. Plain MASTER_ADDR, RANK and WORLD_SIZE are not read.
var torchrunVariables = [][2]string{
	{"--nnodes", "PET_NNODES"},
	{"--nproc-per-node", "PET_NPROC_PER_NODE"},
	{"--node-rank", "PET_NODE_RANK"},
	{"--master-addr", "PET_MASTER_ADDR"},
	{"--master-port", "PET_MASTER_PORT"},
	{"--rdzv-backend", "PET_RDZV_BACKEND"},
	{"--rdzv-endpoint", "PET_RDZV_ENDPOINT"},
	{"--rdzv-id", "PET_RDZV_ID"},
	{"--standalone", "PET_STANDALONE"},
}

func readTorchrun(args []word.Word, env word.Environment) Launch {
	f := torchrunParser.parse(args)
	for _, pair := range torchrunVariables {
		f.fallBack(pair[0], env, pair[1])
	}
	l := Launch{
		Remote:           always(false),
		ProcessesPerNode: f.number("--nproc-per-node", "1"), // The words auto, cpu and gpu always fit, and are unknown.
		Standalone:       f.enabled("--standalone"),
	}
	nodes := f.partial("--nnodes", "1")
	least, most, elastic := strings.Cut(nodes.Value, ":")
	if !elastic {
		most = least
	}
	l.MinNodes, l.MaxNodes = numberOf(nodes, least), numberOf(nodes, most)

	if l.Standalone.Is(true) {
		l.Backend, l.Host = derive(l.Standalone, "c10d", true), derive(l.Standalone, "localhost", true)
		return l
	}
	l.Backend, l.ID = f.text("--rdzv-backend", StaticRendezvous), f.text("--rdzv-id", "none")
	if l.Backend.Is(StaticRendezvous) {
		l.NodeRank = f.number("--node-rank", "0")
	}
	switch endpoint := f.partial("--rdzv-endpoint", ""); {
	case !endpoint.Is(""):
		l.Host, l.Port = address(endpoint)
	case l.Backend.Is(StaticRendezvous):
		l.Host, l.Port = f.text("--master-addr", "127.0.0.1"), f.number("--master-port", "29500")
	case l.Backend.Is("c10d"): // It never looks at --master-addr.
		l.Host = derive(endpoint, "localhost", true)
	}
	return l
}
