package tpu

import "testing"

func TestGenerationMeant(t *testing.T) {
	for written, want := range map[string]string{
		"tpu-v4": "v4", "tpu-v5e": "v5e", "tpu-v5p": "v5p", "tpu-v6e": "v6e", "tpu-v7x": "v7", "tpu-v7": "v7", "TPU-V6E": "v6e", "trillium": "v6e",
		"v5litepod-16": "v5e", "tpu-v5e-slice": "v5e", "tpu-v5p-podslice": "v5p", "v4-8": "v4", "ct5lp-hightpu-4t": "v5e", "tpu-v5-lite": "v5e",
		"tpu-v5": "", "tpu-v4i": "", "tpu8t": "", "tpu-v3-slice": "", "tpu-v6p-slice": "", "": "",
	} {
		var got string
		if generation := GenerationMeant(written); generation != nil {
			got = generation.Name
		}
		if got != want {
			t.Errorf("%q: want %q, got %q", written, want, got)
		}
	}
}
