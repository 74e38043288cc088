package ray

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli/status"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/sample"
)

const queues = `
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: %[1]s}
spec: {nodeLabels: {flavor: %[1]s}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: %[1]s}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors: [{name: %[1]s, resources: [{name: cpu, nominalQuota: 100}, {name: memory, nominalQuota: 1Ti}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: research}
spec: {clusterQueue: %[1]s}`

func testJobUnderAPolicy(t *testing.T) {
	ns := c.Namespace(t)
	c.AddNode(t, cluster.Node{Labels: map[string]string{"flavor": ns}})
	c.Create(t, ns, fmt.Sprintf(queues, ns)).Must(t)
	govern(t, ns, "first", "queue: {name: research}, container: {resources: {requests: {cpu: 1}}}, limits: {requiredLabels: [team], requireQueue: true, maxPods: 4}")
	m := sample.RayJob.With("$role.replicas", "2")
	if err := c.Create(t, ns, string(m.JSON())).Err; err == nil || !strings.Contains(err.Error(), "[limit-labels]") {
		t.Fatal("without the label:", err)
	}
	manifest := string(m.With("metadata.labels[team]", "vision").JSON())
	c.Kubectl("apply", "-n", ns, "-f", "-").WithInput(manifest).Must(t)
	job := &waitForObjects(t, ns, "ray.io/v1", "RayJob", 1)[0]
	waitForField(t, job, "Running", "status", "jobDeploymentStatus")
	pods := c.WaitForReadyPods(t, ns, 4)
	if got := roles(pods); got != "head submitter work work" {
		t.Errorf("the roles are %q", got)
	}
	for _, pod := range pods {
		if ganged := pod.Labels[api.LabelPodGroup] != ""; ganged == (pod.Labels[api.LabelRole] == "submitter") || pod.Labels["policy"] != "first" || pod.Spec.NodeSelector["flavor"] != ns {
			t.Errorf("%s has %v and %v", pod.Name, pod.Labels, pod.Spec.NodeSelector)
		}
	}
	waitForGangs(t, ns, 3)
	waitForObjects(t, ns, "ray.io/v1", "RayCluster", 1)
	waitForObjects(t, ns, "kueue.x-k8s.io/v1beta2", "Workload", 1)
	var events corev1.EventList
	must(t, c.Client.List(t.Context(), &events, client.InNamespace(ns)))
	if i := slices.IndexFunc(events.Items, func(e corev1.Event) bool {
		return strings.HasPrefix(e.Reason, "Deleted") || strings.HasPrefix(e.Reason, "FailedToCreate")
	}); i >= 0 {
		t.Errorf("not all was made once: %s", events.Items[i].Message)
	}
}

// The control shows what the refusal spares the user.
func testFaultyJob(t *testing.T) {
	faulty := sample.RayJob.With("spec.ttlSecondsAfterFinished", "60")
	result := c.Kubectl("apply", "-n", c.Namespace(t), "-f", "-").WithInput(string(faulty.JSON())).Run(t)
	if result.ExitCode == 0 || !strings.Contains(result.Stderr, "spec.ttlSecondsAfterFinished") {
		t.Error(result)
	}
	control := c.PlainNamespace(t)
	waitForField(t, create(t, control, faulty), "ValidationFailed", "status", "jobDeploymentStatus")
	waitForDiagnosis(t, control, "rayjob/train", "pending invalid-spec")
}

func testGangThatLacksRoom(t *testing.T) {
	job := func(ns string) {
		addSlots(t, ns, "1")
		create(t, ns, onSlots(sample.RayJob, ns).With("$role.replicas", "2"))
	}
	ns, control := c.Namespace(t), c.PlainNamespace(t)
	govern(t, ns, "first", "stuck: {after: 1s}")
	job(ns)
	job(control)
	c.WaitForReadyPods(t, control, 1, client.MatchingLabels{"ray.io/node-type": "head"})
	waitForGangs(t, ns, 3)
	waitForDiagnosis(t, ns, "rayjob/train", "pending gang-no-room")
	for _, pod := range c.WaitForPods(t, ns, 3) {
		if pod.Spec.NodeName != "" {
			t.Errorf("%s holds a node", pod.Name)
		}
	}
	var listing status.Listing
	output := c.CLI("status", "-n", ns, "-o", "json").Must(t)
	must(t, json.Unmarshal([]byte(output), &listing))
	if rows := listing.Workloads; len(rows) != 1 || rows[0].Kind != "RayJob" || rows[0].Cause != "gang-no-room" {
		t.Errorf("status says %s", output)
	}
	cluster.WaitFor(t, "the job alone is called stuck", func(ctx context.Context) error {
		var events corev1.EventList
		must(t, c.Client.List(ctx, &events, client.InNamespace(ns), client.MatchingFields{"reason": "Stuck"}))
		if len(events.Items) == 0 || slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return e.InvolvedObject.Kind != "RayJob" }) {
			return fmt.Errorf("the Events are %v", events.Items)
		}
		return nil
	})
	addSlots(t, ns, "1")
	c.WaitForReadyPods(t, ns, 4)
	waitForDiagnosis(t, ns, "rayjob/train", "running")
}

// Nothing in the job describes its submitter, and the policy's label is on neither that Job nor its pod.
func testGuest(t *testing.T) {
	ns := c.Namespace(t)
	govern(t, ns, "first", "limits: {requiredLabels: [team]}")
	create(t, ns, sample.RayCluster.With("metadata.name", "shared").With("metadata.labels[team]", "a"))
	create(t, ns, sample.RayJob.With("metadata.labels[team]", "a").With("spec.rayClusterSpec", "").With("spec.clusterSelector", "{ray.io/cluster: shared}"))
	c.WaitForReadyPods(t, ns, 3)
	waitForDiagnosis(t, ns, "rayjob/train", "running")
}

func testExplain(t *testing.T) {
	for _, m := range sample.Ray() {
		ns := c.PlainNamespace(t)
		c.Create(t, ns, "{apiVersion: v1, kind: ResourceQuota, metadata: {name: small}, spec: {hard: {pods: 1}}}").Must(t)
		cluster.WaitFor(t, "the quota counts", func(ctx context.Context) error {
			var quota corev1.ResourceQuota
			err := c.Client.Get(ctx, client.ObjectKey{Namespace: ns, Name: "small"}, &quota)
			if err == nil && quota.Status.Used == nil {
				return errors.New("it has no status")
			}
			return err
		})
		create(t, ns, m)
		waitForDiagnosis(t, ns, m.Kind.Resource+"/train", "pending quota")
	}
}

// waitForDiagnosis waits for explain's state, and its first cause if there is one.
func waitForDiagnosis(t *testing.T, ns, workload, want string) {
	t.Helper()
	cluster.WaitFor(t, "explain says "+want, func(context.Context) error {
		var report diagnosis.Report
		output := c.CLI("explain", "-n", ns, workload, "-o", "json").Must(t)
		must(t, json.Unmarshal([]byte(output), &report))
		got := string(report.State)
		if len(report.Causes) > 0 {
			got += " " + report.Causes[0].ID
		}
		if got != want {
			return fmt.Errorf("it says %s", output)
		}
		return nil
	})
}
