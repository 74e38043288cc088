package launcher

import (
	"slices"

	"github.com/muster-dev/muster/internal/launcher/word"
)

var vllm = launcher{
	name: VLLM,
	entries: []entry{
		{"vllm", "serve"},
		{"vllm.entrypoints.cli.main", "serve"},
		{program: "vllm.entrypoints.openai.api_server"},
		{program: "vllm.entrypoints.api_server"},
	},
	stems: []string{"vllm"},
	read:  readVLLM,
}

// vllmSpread are the options with which data-parallel ranks may run under another command.
var vllmSpread = [][]string{
	{"--data-parallel-size-local", "-dpl"},
	{"--data-parallel-rank", "-dpn"},
	{"--data-parallel-start-rank", "-dpr"},
	{"--data-parallel-address", "-dpa"},
	{"--data-parallel-backend", "-dpb"},
}

var vllmParser = argparse{
	valued: append([][]string{
		{"--tensor-parallel-size", "-tp"},
		{"--pipeline-parallel-size", "-pp"},
		{"--data-parallel-size", "-dp"},
		{"--prefill-context-parallel-size", "-pcp"},
		{"--nnodes", "-n"},
		{"--node-rank", "-r"},
		{"--master-addr"},
		{"--master-port"},
		{"--distributed-executor-backend"},
		{"--config"},
	}, vllmSpread...),
}

func readVLLM(args []word.Word, _ word.Environment) Launch {
	f := vllmParser.parse(args)
	f.open = f.open || f.has("--config")
	l := Launch{
		Backend:          f.text("--distributed-executor-backend", ""),
		TensorParallel:   f.number("--tensor-parallel-size", "1"),
		PipelineParallel: f.number("--pipeline-parallel-size", "1"),
		DataParallel:     f.number("--data-parallel-size", "1"),
		ContextParallel:  f.number("--prefill-context-parallel-size", "1"),
	}
	spread := slices.ContainsFunc(vllmSpread, func(names []string) bool { return f.has(names[0]) })
	if !spread || l.DataParallel.Is(1) {
		l.Processes = product(l.TensorParallel, l.PipelineParallel, l.DataParallel, l.ContextParallel)
	}
	switch {
	case l.Backend.Is("ray"):
		l.Remote = derive(l.Backend, true, true)
	case f.has("--nnodes"): // Without it, Ray or data parallelism may still span nodes.
		l.Remote = always(false)
		l.MinNodes = f.number("--nnodes", "1")
		l.MaxNodes, l.NodeRank = l.MinNodes, f.number("--node-rank", "0")
		l.Host, l.Port = f.text("--master-addr", "127.0.0.1"), f.number("--master-port", "29501")
	}
	return l
}
