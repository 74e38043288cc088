package trainer

import (
	"slices"
	"strings"
)

// Tunes says whether the command is the one that the controller completes with a torchtune recipe.
func (t *Trainer) Tunes() bool {
	return t != nil && slices.Equal(t.Command, []string{"tune", "run"})
}

// TuneModel returns the model that a runtime's name stands for, such as llama3_2/1B for torchtune-llama3.2-1b.
func TuneModel(runtime string) string {
	if parts := strings.Split(runtime, "-"); len(parts) == 3 {
		return strings.ReplaceAll(parts[1], ".", "_") + "/" + strings.ToUpper(parts[2])
	}
	return ""
}

// SetByRuntime says whether an argument of torchtune is one that only the runtime may have.
func SetByRuntime(arg string) bool {
	key, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"output_dir", "tokenizer.path", "tokenizer.merges_file", "checkpointer.checkpoint_dir"}, key)
}

// TuneMethod returns full, lora or qlora.
func (t *Trainer) TuneMethod() string {
	enabled := func(setting string) bool {
		return slices.ContainsFunc(t.Args, func(arg string) bool {
			key, value, _ := strings.Cut(arg, "=")
			return strings.Contains(key, setting) && strings.EqualFold(strings.TrimSpace(value), "true")
		})
	}
	switch {
	case enabled("model.quantize_base") && !enabled("model.use_dora"):
		return "qlora"
	case slices.ContainsFunc(t.Args, func(arg string) bool { return strings.Contains(arg, "model.lora_attn_modules") }):
		return "lora"
	}
	return "full"
}

func (r *resolver) tuneCommand(runtimes []string) []string {
	command := slices.Clone(r.trainer.Command)
	processes, stated := r.torchProcesses()
	if r.nodes() > 1 || stated && processes > 1 || !stated && r.gpus() > 1 {
		command = append(command, "--rdzv_endpoint="+r.endpoint())
	}
	method, devices, variant := r.trainer.TuneMethod(), "distributed", ""
	switch {
	case r.nodes() > 1:
		method, variant = "full", "_multinode"
	case stated && processes == 1 || r.gpus() == 1:
		devices, variant = "single_device", "_single_device"
	}
	recipe, config := strings.TrimPrefix(method, "q")+"_finetune_"+devices, TuneModel(r.spec.RuntimeRef.Name)+"_"+method+variant
	return slices.Concat(command, []string{recipe, "--config", config}, slices.DeleteFunc(slices.Clone(runtimes), func(arg string) bool { return !SetByRuntime(arg) }))
}
