package cli

import (
	"context"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/e2e/cluster"
)

func TestPredictedPodsOfTrainJobsMatchTheRealOnes(t *testing.T) {
	t.Parallel()
	const runtimes, trainJobs = "testdata/trainer/runtimes.yaml", "testdata/trainer/trainjobs.yaml"
	enabled, governed := c.Namespace(t), c.Namespace(t)
	applyPolicy(t, governed)
	for namespace, flags := range map[string][]string{enabled: nil, governed: {"--policy", policyFile, "--namespace-labels", "e2e.test/policy=platform"}} {
		must(t, c.Create(t, namespace, read(t, runtimes)).Err)
		cluster.WaitFor(t, "Trainer knows the runtimes", func(context.Context) error { return c.Create(t, namespace, read(t, trainJobs), cluster.DryRun).Err })
		must(t, c.Create(t, namespace, read(t, trainJobs)).Err)

		predicted := map[string]rendering{}
		for _, pod := range render(t, append(flags, "-n", namespace, runtimes, trainJobs)...).pods {
			name := pod.Labels[jobset.JobSetNameKey]
			predicted[name] = rendering{pods: append(predicted[name].pods, pod)}
		}
		if want := len(cluster.Parse(t, read(t, trainJobs))); len(predicted) != want {
			t.Fatalf("%d of %d TrainJobs have pods", len(predicted), want)
		}
		for name, want := range predicted {
			t.Run(name, func(t *testing.T) {
				comparePods(t, want.pods, c.WaitForPods(t, namespace, len(want.pods), client.MatchingLabels{jobset.JobSetNameKey: name}))
			})
		}
	}
}
