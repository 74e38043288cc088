package cluster_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.Scheduler},
	Nodes:      []cluster.Node{{Name: "node-0"}},
	NoMuster:   true,
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

func job(annotations string) string {
	return fmt.Sprintf(`
apiVersion: batch/v1
kind: Job
metadata: {name: work}
spec:
  podReplacementPolicy: Failed
  template:
    metadata: {annotations: {%s}}
    spec:
      restartPolicy: Never
      initContainers: [{name: setup, image: busybox}, {name: sidecar, image: busybox, restartPolicy: Always}]
      containers: [{name: main, image: busybox}]
`, annotations)
}

func TestAJobRunsUntilTheTestEndsIt(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, job("")).Must(t)

	deleted := c.WaitForReadyPods(t, ns, 1)[0]
	if err := c.Client.Delete(t.Context(), &deleted); err != nil {
		t.Fatal(err)
	}
	c.WaitUntilGone(t, &deleted)
	c.SucceedPod(t, &c.WaitForReadyPods(t, ns, 1)[0])

	cluster.WaitFor(t, "the Job has counted both pods", func(ctx context.Context) error {
		var got batchv1.Job
		if err := c.Client.Get(ctx, client.ObjectKey{Namespace: ns, Name: "work"}, &got); err != nil {
			return err
		}
		if got.Status.Failed != 1 || got.Status.Succeeded != 1 {
			return fmt.Errorf("%+v", got.Status)
		}
		return nil
	})
}

func TestManualStatusIsLeftToTheTest(t *testing.T) {
	t.Parallel()
	ns, later := c.PlainNamespace(t), c.PlainNamespace(t)
	c.Apply(t, ns, job(cluster.ManualStatus+`: "true"`)).Must(t)
	c.WaitForPods(t, ns, 1, client.MatchingFields{"spec.nodeName": "node-0"})
	c.Apply(t, later, job("")).Must(t)
	c.WaitForReadyPods(t, later, 1)

	pod := c.WaitForPods(t, ns, 1)[0]
	if pod.Status.Phase != corev1.PodPending {
		t.Fatalf("the pod is %s, want Pending", pod.Status.Phase)
	}
	c.ReadyPod(t, &pod)
	c.WaitForReadyPods(t, ns, 1)
}

func TestADryRunReturnsWarningsAndStoresNothing(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	answer := c.Create(t, ns, strings.Replace(job(""), "podReplacementPolicy", "misspelt", 1), cluster.DryRun)
	answer.Must(t)
	if len(answer.Warnings) != 1 || !strings.Contains(answer.Warnings[0], "misspelt") {
		t.Errorf("got the warnings %q, want one about the unknown field", answer.Warnings)
	}
	if stored := c.Kubectl("get", "jobs", "-n", ns, "-o", "name").Must(t); stored != "" {
		t.Errorf("the dry run stored %s", stored)
	}
}
