package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

var kueueWorkloadKind = schema.GroupVersionKind{Group: "kueue.x-k8s.io", Version: "v1beta2", Kind: "Workload"}

// queues starts on hold, so that the test sees each workload wait.
const queues = `
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: %[1]s}
spec: {nodeLabels: {kubernetes.io/os: linux}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: %[1]s}
spec:
  stopPolicy: Hold
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, %[2]s]
    flavors: [{name: %[1]s, resources: [{name: cpu, nominalQuota: 100}, {name: %[2]s, nominalQuota: 100}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: research}
spec: {clusterQueue: %[1]s}`

func TestKueueAdmitsWhatAPolicyHasQueued(t *testing.T) {
	t.Parallel()
	for name, manifest := range map[string]string{
		"Job":    job(3, 3),
		"JobSet": jobSet("", "replicatedJobs: ["+replicatedJob("driver", 1, 1, "")+", "+replicatedJob("workers", 1, 2, "")+"]"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := roomySite(t, secondCluster(t))
			created := s.Create(t, s.namespace, fmt.Sprintf(queues, s.namespace, s.slot()))
			must(t, created.Err)
			s.usePolicy(`queue: {provider: kueue, name: research}, container: {requestsEqualLimits: true, env: [{name: CLUSTER, value: east}]}`,
				`tolerations: [{key: gpu, operator: Exists}]`, `sharedMemory: true`)

			workload := s.submit("train", manifest)
			suspended, _, _ := unstructured.NestedBool(workload.Object, "spec", "suspend")
			must(t, cmp.Or(expect("queue", workload.GetLabels()["kueue.x-k8s.io/queue-name"], "research"), expect("suspended", suspended, true)))
			queued := s.waitForKueueWorkload()
			s.waitForGangs()

			s.patch(created.Objects[1], `{"spec":{"stopPolicy":"None"}}`)
			pods := s.waitForRunning(3)
			s.waitForGangs(3)
			s.succeed(pods...)
			s.waitForEvent(workload, "FinishedWorkload", "")
			s.waitForNothingLeft()

			// On a mismatch, Kueue stops the job and replaces its Workload.
			must(t, expect("Kueue's Workload", s.waitForKueueWorkload().GetUID(), queued.GetUID()))
			var stops corev1.EventList
			must(t, s.Client.List(t.Context(), &stops, client.InNamespace(s.namespace), client.MatchingFields{"reason": "Stopped"}))
			must(t, expect("stops", len(stops.Items), 0))
		})
	}
}

func TestRolloutFromAuditToQueuesAndGangs(t *testing.T) {
	t.Parallel()
	s := roomySite(t, secondCluster(t))
	must(t, s.Create(t, s.namespace, strings.Replace(fmt.Sprintf(queues, s.namespace, s.slot()), "Hold", "None", 1)).Err)
	policy := s.Create(t, "", fmt.Sprintf(`
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: %[1]s}
spec:
  match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}}
  mode: Audit
  queue: {provider: kueue, name: research}`, s.namespace)).Must(t)
	waitForAudit := func(audited bool) {
		s.waitFor("the policy's mode applies", func(context.Context) error {
			answer := s.Create(t, s.namespace, s.fill("probe", job(2, 2)), cluster.DryRun)
			return cmp.Or(answer.Err, expect("audited", strings.Contains(strings.Join(answer.Warnings, ""), `would be set to "research"`), audited))
		})
	}
	waitForAudit(true)
	s.submit("before", job(2, 2))
	for _, pod := range s.WaitForReadyPods(t, s.namespace, 2) {
		must(t, expect("scheduler under audit", pod.Spec.SchedulerName, corev1.DefaultSchedulerName))
	}
	report := s.CLI("check", "--cluster", "--gang-backend="+backend.Name, "-").WithInput(s.Kubectl("get", "jobs", "-n", s.namespace, "-o", "yaml").Must(t)).Must(t)
	must(t, expect("check tells of the queue in "+report, strings.Contains(report, `would be set to "research"`), true))

	s.patch(policy, `{"spec":{"mode":null}}`)
	waitForAudit(false)
	s.submit("after", job(3, 3))
	s.waitForKueueWorkload()
	s.waitForGangs(3)
	s.WaitForReadyPods(t, s.namespace, 5)
}

func (s *site) waitForKueueWorkload() *unstructured.Unstructured {
	s.t.Helper()
	var found []unstructured.Unstructured
	s.waitFor("Kueue has one Workload", func(ctx context.Context) (err error) {
		found, err = s.list(ctx, kueueWorkloadKind)
		return cmp.Or(err, expect("Workloads", len(found), 1))
	})
	return &found[0]
}
