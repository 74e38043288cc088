package launcher

import "github.com/muster-dev/muster/internal/launcher/word"

var sglang = launcher{
	name:    SGLang,
	entries: []entry{{program: "sglang.launch_server"}, {"sglang", "serve"}},
	stems:   []string{"sglang"},
	read:    readSGLang,
}

var sglangParser = argparse{
	valued: [][]string{
		{"--tp-size", "--tensor-parallel-size"},
		{"--pp-size", "--pipeline-parallel-size"},
		{"--dp-size", "--data-parallel-size"},
		{"--nnodes"},
		{"--node-rank"},
		{"--dist-init-addr", "--nccl-init-addr"},
		{"--config"},
	},
	switches: [][]string{{"--enable-dp-attention"}},
}

func readSGLang(args []word.Word, _ word.Environment) Launch {
	f := sglangParser.parse(args)
	f.open = f.open || f.has("--config")
	nodes := f.number("--nnodes", "1")
	l := Launch{
		Remote:                always(false),
		MinNodes:              nodes,
		MaxNodes:              nodes,
		NodeRank:              f.number("--node-rank", "0"),
		TensorParallel:        f.number("--tp-size", "1"),
		PipelineParallel:      f.number("--pp-size", "1"),
		DataParallel:          f.number("--dp-size", "1"),
		DataParallelAttention: f.enabled("--enable-dp-attention"),
	}
	l.Host, l.Port = address(f.partial("--dist-init-addr", "127.0.0.1"))
	switch {
	case l.DataParallelAttention.Is(true) || l.DataParallel.Is(1):
		l.Processes = product(l.TensorParallel, l.PipelineParallel)
	case l.DataParallelAttention.Is(false):
		l.Processes = product(l.TensorParallel, l.PipelineParallel, l.DataParallel)
	}
	return l
}
