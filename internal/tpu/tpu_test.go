package tpu_test

import (
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/tpu"
)

func TestShapes(t *testing.T) {
	for _, test := range []struct {
		accelerator, topology string
		chips, hosts          int64
		problem               string
	}{
		{"tpu-v6e-slice", "1x1", 1, 1, ""},
		{"tpu-v6e-slice", "2x4", 8, 1, ""},
		{"tpu-v6e-slice", "2x4", 4, 2, ""},
		{"tpu-v5-lite-podslice", "4x4", 4, 4, ""},
		{"tpu-v6e-slice", "4x2", 4, 2, "comes as"},
		{"tpu-v5p-slice", "2x2", 4, 1, "3 dimensions"},
		{"tpu-v4-podslice", "8x4x4", 4, 32, ""},
		{"tpu-v5p-slice", "8x4x4", 4, 32, "shortest to the longest"},
		{"tpu-v5p-slice", "4x4x6", 4, 24, "multiple of 4"},
		{"tpu7x", "16x24x24", 4, 2304, ""},
		{"tpu-v5p-slice", "16x24x24", 4, 2304, "8960"},
		{"tpu7x", "2X2X1", 4, 0, "joined by x"},
		{"tpu7x", "02x2x1", 4, 0, "joined by x"},
	} {
		if got := (tpu.Shape{Accelerator: test.accelerator, Topology: test.topology, PodChips: test.chips}).Hosts(); got != test.hosts {
			t.Errorf("%+v: got %d hosts", test, got)
		}
		if err := tpu.GenerationOf(test.accelerator).Check(test.topology); (err != nil) != (test.problem != "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestAffinityNamesAShapeOnlyWhereItLeavesNoChoice(t *testing.T) {
	term := func(values string) string {
		return `{"matchExpressions":[{"key":"` + tpu.TopologyLabel + `","operator":"In","values":[` + values + `]}]}`
	}
	for terms, want := range map[string]string{term(`"4x4"`): "4x4", term(`"4x4","2x4"`): "", term(`"4x4"`) + "," + term(`"2x4"`): "", term(`"4x4"`) + ",{}": ""} {
		b := build.New("Job").Limit(tpu.Resource, "4").Set("spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms", "["+terms+"]")
		if shape, _ := tpu.ShapeOf(b.Workload().Roles[0].Template); shape.Topology != want {
			t.Errorf("%s: got %q, want %q", terms, shape.Topology, want)
		}
	}
}

func FuzzShape(f *testing.F) {
	for _, seed := range []string{"2x4", "4x4x4", "x", "0x0", "32767x32767x32767"} {
		f.Add(seed, int64(4))
	}
	f.Fuzz(func(t *testing.T, topology string, chips int64) {
		for _, generation := range tpu.Generations() {
			hosts := tpu.Shape{Accelerator: generation.Accelerators[0], Topology: topology, PodChips: chips}.Hosts()
			if hosts < 0 || generation.Check(topology) == nil && hosts == 0 {
				t.Errorf("%s %q has %d hosts", generation.Name, topology, hosts)
			}
		}
	})
}
