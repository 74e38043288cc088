package payload

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/testing/sample"
)

// ScriptedJobSet returns a typical JobSet that starts torchrun, rightly, from a script of 40 lines.
func ScriptedJobSet(name string) *jobset.JobSet {
	set := JobSet(name, Typical)
	job := &set.Spec.ReplicatedJobs[0]
	main := &job.Template.Spec.Template.Spec.Containers[0]
	main.Command = []string{"bash", "-c", sample.LaunchScript}
	copy(main.Env, []corev1.EnvVar{
		{Name: "NODES", Value: strconv.Itoa(int(Typical.Pods))},
		{Name: "MASTER_ADDR", Value: name + "-" + job.Name + "-0-0." + name},
		{Name: "RUN_NAME", Value: name},
	})
	return set
}
