package trainer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/testing/sample"
)

// queues has a flavor that only pods with the policy's toleration get.
const queues = `
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: %[1]s}
spec: {nodeLabels: {flavor: spot}, nodeTaints: [{key: gpu, effect: NoSchedule}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: %[1]s}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [nvidia.com/gpu]
    flavors: [{name: %[1]s, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: research}
spec: {clusterQueue: %[1]s}`

const podDefaults = `pod: {nodeSelector: {pool: gpu}, tolerations: [{key: gpu, operator: Exists}], enableServiceLinks: false, sharedMemory: true}`

// waitForGang returns the pods once all are Ready, in one PodGroup, with the policy's defaults.
func (s site) waitForGang(size int) []corev1.Pod {
	s.Helper()
	pods, group := c.WaitForReadyPods(s, s.namespace, size), s.waitFor(1, "scheduling.x-k8s.io/v1alpha1", "PodGroup")[0]
	s.want("the gang's minimum", cluster.Coscheduling.Minimum(&group), int64(size))
	for _, pod := range pods {
		s.want("a pod's gang", pod.Labels[api.LabelPodGroup], group.GetName())
		s.want("its workload", pod.Labels[api.LabelKind]+"/"+pod.Labels[api.LabelWorkload], "TrainJob/train")
		s.want("its pool", pod.Spec.NodeSelector["pool"], "gpu")
		s.want("its service links", *pod.Spec.EnableServiceLinks, false)
		s.want("its toleration", slices.ContainsFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == "gpu" }), true)
		s.want("its variable", slices.Contains(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: "SITE", Value: s.namespace}), true)
	}
	return pods
}

// reapply sends the user's file in each way, and wants the stored spec to stay.
func (s site) reapply(m sample.Manifest, verbs ...string) {
	s.Helper()
	spec := s.kubectl("get", "trainjob/train", "-o", "jsonpath={.spec}")
	before := spec.Must(s)
	for _, verb := range verbs {
		s.kubectl(append(strings.Fields(verb), "-f", "-")...).WithInput(string(m.JSON())).Must(s)
		s.want("the spec after "+verb, spec.Must(s), before)
	}
}

func testUnderAPolicy(t *testing.T) {
	s := newSite(t, `limits: {requiredLabels: [team], requireQueue: true}, queue: {name: research}, `+podDefaults)
	must(t, c.Create(t, s.namespace, fmt.Sprintf(queues, s.namespace)).Err)
	apply, good := s.kubectl("apply", "-f", "-"), stock.With("metadata.labels[team]", "vision")
	s.wantText("the answer to a TrainJob without the label", apply.WithInput(string(stock.JSON())).Run(t).Stderr, "metadata.labels[team]", "[limit-labels]")
	faulty := good.With("spec.trainer.resourcesPerNode.requests[nvidia.com/gpu]", "2")
	s.wantText("the answer to a faulty one", apply.WithInput(string(faulty.JSON())).Run(t).Stderr, "spec.trainer.resourcesPerNode.requests", "[resources]")

	s.want("the warnings", apply.WithInput(string(good.JSON())).Run(t).Stderr, "")
	pods := s.waitForGang(2)
	s.want("the flavor", pods[0].Spec.NodeSelector["flavor"], "spot")
	queued := s.waitFor(1, kueue.Group+"/v1beta2", "Workload")[0]
	s.want("the JobSet's queue", s.waitFor(1, "jobset.x-k8s.io/v1alpha2", "JobSet")[0].GetLabels()[kueue.QueueLabel], "")
	s.reapply(good, "apply", "apply --server-side")
	s.want("the pods", c.WaitForReadyPods(t, s.namespace, 2)[0].UID, pods[0].UID)

	s.patch(&queued, `{"spec":{"active":false}}`)
	c.WaitForPods(t, s.namespace, 0)
	s.patch(&queued, `{"spec":{"active":true}}`)
	for _, pod := range s.waitForGang(2) {
		c.SucceedPod(t, &pod)
	}
	s.kubectl("wait", "--for=condition=Complete", "trainjob/train").Must(t)
	s.waitFor(0, "scheduling.x-k8s.io/v1alpha1", "PodGroup")
	s.want("Kueue's Workload", s.waitFor(1, kueue.Group+"/v1beta2", "Workload")[0].GetUID(), queued.GetUID())
}

func testSuspendedAndResumed(t *testing.T) {
	s := newSite(t, `job: {activeDeadlineSeconds: 3600}, `+podDefaults)
	m := stock.With("metadata.annotations", "{muster.dev/restart: group, muster.dev/same-topology: flavor}").With("spec.suspend", "true").
		With("spec.runtimePatches[0].manager", "example.com/team").With(sample.PatchedJob+".name", "node").With(sample.PatchedPod+".nodeSelector", "{flavor: reserved}")
	job := s.create(m)
	s.waitFor(1, "batch/v1", "Job")
	// From here on, the defaults are those that it was created with.
	s.kubectl("delete", "workloadpolicy", s.namespace).Must(t)
	m = m.With(sample.PatchedPod+".nodeSelector", "{flavor: spot}").With("spec.suspend", "false")
	cluster.WaitFor(t, "a replace comes between two writes of the status", func(context.Context) error {
		if said := s.kubectl("replace", "-f", "-").WithInput(string(m.JSON())).Run(t); said.ExitCode != 0 {
			return errors.New(said.String())
		}
		return nil
	})
	pods := s.waitForGang(2)
	s.want("the node selector", fmt.Sprint(pods[0].Spec.NodeSelector), "map[flavor:spot pool:gpu]")
	s.want("the topology", pods[0].Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].TopologyKey, "flavor")
	s.want("the deadline", s.kubectl("get", "trainjob/train", "-o", "jsonpath={.spec.activeDeadlineSeconds}").Must(t), "3600")

	s.patch(job, `{"spec":{"suspend":true}}`)
	c.WaitForPods(t, s.namespace, 0)
	s.patch(job, `{"spec":{"suspend":false}}`)
	c.FailPod(t, &s.waitForGang(2)[0])
	s.kubectl("wait", "--for=jsonpath={.status.restarts}=1", "jobset/train").Must(t)
	c.WaitForReadyPods(t, s.namespace, 2, client.MatchingLabels{"jobset.sigs.k8s.io/restart-attempt": "1"})
}

func testExplain(t *testing.T) {
	s := newSite(t, "stuck: {after: 1s}, "+podDefaults)
	s.create(stock.With("spec.trainer.resourcesPerNode.limits[nvidia.com/gpu]", "2000").With("metadata.name", "large"))
	s.create(stock)
	for name, mention := range map[string]string{"train": `"state": "running"`, "large": "nvidia.com/gpu"} {
		cluster.WaitFor(t, "explain says "+mention, func(context.Context) error {
			if said := c.CLI("explain", "-n", s.namespace, "trainjob/"+name, "-o", "json").Run(t); !strings.Contains(said.Stdout, mention) {
				return errors.New(said.String())
			}
			return nil
		})
	}
	rows := c.CLI("status", "-n", s.namespace).Run(t).Stdout
	s.want("the rows of TrainJobs in\n"+rows, strings.Count(rows, "TrainJob"), 2)
	s.want("those of JobSets", strings.Count(rows, "JobSet"), 0)
	cluster.WaitFor(t, "the large TrainJob is reported as stuck, and no JobSet", func(context.Context) error {
		stuck := s.kubectl("get", "events", "--field-selector=reason=Stuck", "-o", `jsonpath={range .items[*]}{.involvedObject.kind}/{.involvedObject.name} {end}`).Must(t)
		if !strings.Contains(stuck, "TrainJob/large") || strings.Contains(stuck, "JobSet") {
			return errors.New("these are: " + stuck)
		}
		return nil
	})
}
