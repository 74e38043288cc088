package gang_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestMinimum(t *testing.T) {
	launch := func(kind string, args ...string) build.Builder {
		return build.New(kind).Pods(6).Container(func(c *corev1.Container) { c.Args = args })
	}
	elastic := func(kind string) build.Builder {
		return build.New(kind).Pods(6).Set("spec.elasticPolicy", `{"minReplicas":2,"maxReplicas":6}`)
	}
	stated := elastic("PyTorchJob").Set("spec.runPolicy.schedulingPolicy.minAvailable", "4")
	for name, test := range map[string]struct {
		workload build.Builder
		asked    int32
		want     int64
	}{
		"all, by default":           {workload: build.New("PyTorchJob")},
		"an elastic PyTorchJob":     {workload: elastic("PyTorchJob"), want: 2},
		"an elastic PaddleJob":      {workload: elastic("PaddleJob"), want: 2},
		"the kind's own comes next": {workload: stated, want: 4},
		"the annotation wins":       {workload: stated, asked: 3, want: 3},
		"dynamic workers":           {workload: build.New("TFJob").Pods(6).Set("spec.enableDynamicWorker", "true"), want: 2},
		"torchrun's range":          {workload: launch("JobSet", "torchrun", "--nnodes", "3:6"), want: 3},
		"torchrun's fixed size":     {workload: launch("JobSet", "torchrun", "--nnodes=6")},
		"Elastic Horovod":           {workload: launch("MPIJob", "horovodrun --min-np 5").Set("spec.slotsPerWorker", "4"), want: 3},
		"Elastic Horovod on v1":     {workload: launch("MPIJobV1", "horovodrun", "--min-np=1"), want: 2},
	} {
		if got := gang.Minimum(test.workload.Workload(), test.asked); got != test.want {
			t.Errorf("%s: the minimum is %d, want %d", name, got, test.want)
		}
	}
}
