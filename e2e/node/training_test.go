//go:build linux

package node

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/internal/realnode"
	"github.com/muster-dev/muster/internal/testing/build"
)

func torchrun(kind string) build.Builder {
	return runnable(kind).Annotate(api.AnnotationFramework, api.FrameworkTorch).Template(command("torchrun", "torch_sum.py"))
}

// No command here names a peer, a rank or a size.
func TestRanksAllReduceAcrossPods(t *testing.T) {
	inParallel(t)
	apart := func(t *testing.T, j *job) { j.expectResults(t, slices.Repeat(allReduced(1), 2), 2) }
	together := func(t *testing.T, j *job) { j.expectResults(t, allReduced(2), 2) }
	for _, test := range []struct {
		name     string
		workload build.Builder
		// withoutMuster shows whose variables the ranks met by.
		withoutMuster func(*testing.T, *job)
	}{
		{"torchrun on a Job", torchrun("Job"), apart},
		{"torchrun on a JobSet of two Jobs", torchrun("JobSet").Groups(2).Pods(1), apart},
		{"torchrun on a LeaderWorkerSet", torchrun("LeaderWorkerSet").Template(script("torchrun torch_sum.py && sleep inf")), apart},
		{"torchrun on a PyTorchJob", torchrun("PyTorchJob").Set("spec.nprocPerNode", `"1"`), together},
		{"Open MPI 4 on an MPIJob", mpirun(realnode.OpenMPI4, "-np 2"), together},
		{"Open MPI 5 on an MPIJob", mpirun(realnode.Frameworks, operatorHostfile+" -np 2"), together},
		{
			"JAX on a JobSet", runnable("JobSet").Annotate(api.AnnotationFramework, api.FrameworkJAX).Template(command("python", "jax_sum.py")),
			func(t *testing.T, j *job) { j.expectFailure(t, "KeyError: 'JAX_NUM_PROCESSES'") },
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			j := start(t, c.Namespace(t), test.workload)
			if len(j.warnings) > 0 || j.GetLabels()[api.LabelManaged] == "" {
				t.Errorf("want Muster's label and no warning, got %v and %q", j.GetLabels(), j.warnings)
			}
			together(t, j)
			test.withoutMuster(t, start(t, c.PlainNamespace(t), test.workload))
		})
	}
}

// mpi-operator names its hostfile in a variable that only Open MPI 4 reads. Muster cannot see which one an image has.
func TestOpenMPI5StaysInTheLauncherWithoutTheHostfile(t *testing.T) {
	inParallel(t)
	j := start(t, c.PlainNamespace(t), mpirun(realnode.Frameworks, "--oversubscribe -np 2"))
	j.expectResults(t, allReduced(2), 1)
	if !strings.Contains(j.output(), "at train-launcher") {
		t.Errorf("the ranks ran elsewhere:\n%s", j.output())
	}
}

const operatorHostfile = "--hostfile /etc/mpi/hostfile"

// mpirun has two workers, which are Ready once sshd listens.
func mpirun(software realnode.Software, flags string) build.Builder {
	return runnableWith(software, "MPIJob").
		Container(func(c *corev1.Container) {
			c.ReadinessProbe = &corev1.Probe{PeriodSeconds: 2, ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt(2222)}}}
		}).
		Leader(func(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].ReadinessProbe = nil }).
		Leader(command(strings.Fields("mpirun --bind-to none " + flags + " python mpi_sum.py")...))
}
