package ray

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func patchGroup(field string, value int) client.Patch {
	return client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, `[{"op":"replace","path":"/spec/workerGroupSpecs/0/%s","value":%d}]`, field, value))
}

// The patches are those of Ray's autoscaler, under the account that the operator makes for it.
func testAutoscaling(t *testing.T) {
	for _, m := range []sample.Manifest{sample.RayCluster, sample.RayJob.With("spec.submissionMode", "HTTPMode")} {
		ns := c.Namespace(t)
		govern(t, ns, "first", "limits: {maxPods: 5}")
		create(t, ns, m.With("$cluster.enableInTreeAutoscaling", "true").With("$role.minReplicas", "1").With("$role.replicas", "2").With("$role.maxReplicas", "4"))
		c.WaitForReadyPods(t, ns, 3)
		waitForGangs(t, ns, 2)
		scaled := &waitForObjects(t, ns, "ray.io/v1", "RayCluster", 1)[0]
		autoscaler := c.ClientAs(t, "system:serviceaccount:"+ns+":"+scaled.GetName())
		govern(t, ns, "second", "limits: {maxPods: 2, requiredLabels: [team]}")
		must(t, autoscaler.Patch(t.Context(), scaled, patchGroup("replicas", 4)))
		for _, pod := range c.WaitForReadyPods(t, ns, 5) {
			if pod.Labels["policy"] != "first" {
				t.Errorf("%s: %s has %v", m, pod.Name, pod.Labels)
			}
		}
		if err := c.Client.Patch(t.Context(), scaled, patchGroup("maxReplicas", 9)); err == nil || !strings.Contains(err.Error(), "[limit-pods]") {
			t.Errorf("%s: a higher maximum got %v", m, err)
		}
		must(t, c.Client.Patch(t.Context(), scaled, patchGroup("minReplicas", 3)))
		waitForGangs(t, ns, 4)
	}
}

func testSlices(t *testing.T) {
	ns := c.Namespace(t)
	const accelerator, topology = "tpu-v5p-slice", "2x2x2"
	pools := map[string]string{}
	for _, pool := range []string{"a", "b", "a", "b"} {
		pools[c.AddNode(t, cluster.Node{
			Labels:   map[string]string{"cloud.google.com/gke-nodepool": pool, "cloud.google.com/gke-tpu-accelerator": accelerator, "cloud.google.com/gke-tpu-topology": topology},
			Capacity: map[corev1.ResourceName]string{"google.com/tpu": "4"},
		})] = pool
	}
	create(t, ns, sample.OnTPUs(sample.RayJob, accelerator, topology, "4").With("$role.replicas", "2").With("$role.numOfHosts", "2"))
	c.WaitForReadyPods(t, ns, 6)
	waitForGangs(t, ns, 5)
	places := sets.New[string]()
	for _, pod := range c.WaitForPods(t, ns, 4, client.MatchingLabels{api.LabelRole: "work"}) {
		main := &pod.Spec.Containers[0]
		places.Insert(pod.Labels["ray.io/worker-group-replica-name"] + " " + pools[pod.Spec.NodeName])
		hosts := strings.Split(podspec.Literal(main, "TPU_WORKER_HOSTNAMES"), ",")
		if id := fmt.Sprint(slices.Index(hosts, pod.Spec.Hostname+"."+pod.Spec.Subdomain)); id != podspec.Literal(main, "TPU_WORKER_ID") || id != pod.Labels["ray.io/replica-host-index"] {
			t.Errorf("%s has %v", pod.Name, main.Env)
		}
	}
	if places.Len() != 2 {
		t.Errorf("the slices lie in %v", sets.List(places))
	}
	waitForObjects(t, ns, "v1", "Service", 5) // The operator's three, and one for each slice.

	// The autoscaler removes the first slice, and the second keeps its index.
	scaled := &waitForObjects(t, ns, "ray.io/v1", "RayCluster", 1)[0]
	doomed := c.WaitForPods(t, ns, 2, client.MatchingLabels{"ray.io/worker-group-replica-index": "0"})[0]
	must(t, c.Client.Patch(t.Context(), scaled, client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, `[{"op":"replace","path":"/spec/workerGroupSpecs/0/replicas","value":1},
		{"op":"add","path":"/spec/workerGroupSpecs/0/scaleStrategy","value":{"workersToDelete":[%q]}}]`, doomed.Name))))
	left := c.WaitForReadyPods(t, ns, 2, client.MatchingLabels{api.LabelRole: "work"})[0]
	waitForGangs(t, ns, 3)
	waitForDiagnosis(t, ns, "rayjob/train", "running")
	must(t, c.Client.Get(t.Context(), client.ObjectKey{Namespace: ns, Name: left.Spec.Subdomain}, &corev1.Service{}))
}

func testService(t *testing.T) {
	ns := c.Namespace(t)
	govern(t, ns, "first", "container: {imagePullPolicy: Always}")
	apply := func(m sample.Manifest) { c.Kubectl("apply", "-n", ns, "-f", "-").WithInput(string(m.JSON())).Must(t) }
	m := sample.RayService.With("spec.serveConfigV2", `"applications: []"`).With("spec.rayClusterDeletionDelaySeconds", "3600")
	apply(m)
	if pod := c.WaitForReadyPods(t, ns, 2)[0]; pod.Labels["policy"] != "first" {
		t.Errorf("%s has %v", pod.Name, pod.Labels)
	}
	service, first := &waitForObjects(t, ns, "ray.io/v1", "RayService", 1)[0], waitForObjects(t, ns, "ray.io/v1", "RayCluster", 1)[0]
	waitForField(t, service, first.GetName(), "status", "activeServiceStatus", "rayClusterName")

	// The operator takes a further group without a new cluster, but only if all else is as it was.
	govern(t, ns, "second", "container: {imagePullPolicy: Never}")
	m = m.With("$role.replicas", "2").Copy("$role", "$cluster.workerGroupSpecs[1]").With("$cluster.workerGroupSpecs[1].groupName", "more")
	apply(m)
	c.WaitForReadyPods(t, ns, 5, client.MatchingLabels{"ray.io/cluster": first.GetName(), "policy": "first"})
	waitForObjects(t, ns, "ray.io/v1", "RayCluster", 1)
	waitForGangs(t, ns, 5)

	apply(m.With("$main.image", "newer").With("$role.replicas", "1"))
	c.WaitForReadyPods(t, ns, 9)
	waitForGangs(t, ns, 4, 5)
}

// The operator writes its finalizer with the whole spec, so some applies conflict with it even without Muster.
func testApplyingAgain(t *testing.T) {
	for _, m := range sample.Ray() {
		for _, mode := range []string{"--server-side=false", "--server-side"} {
			t.Run(m.Kind.Kind+mode, func(t *testing.T) {
				t.Parallel()
				ns, control := c.Namespace(t), c.PlainNamespace(t)
				apply := func(ns string) cluster.Command {
					return c.Kubectl("apply", mode, "-n", ns, "-f", "-").WithInput(string(m.JSON()))
				}
				govern(t, ns, "first", "container: {imagePullPolicy: Always}")
				for _, ns := range []string{ns, control} {
					apply(ns).Must(t)
					c.WaitForReadyPods(t, ns, 1, client.MatchingLabels{"ray.io/node-type": "head"})
				}
				before := templates(t, ns, m)
				govern(t, ns, "second", "container: {imagePullPolicy: Never}")
				if result := apply(control).Run(t); strings.Contains(result.Stderr, `conflict with "kuberay"`) {
					t.Log("without Muster:", result)
					return
				}
				apply(ns).Must(t)
				if after := templates(t, ns, m); !equality.Semantic.DeepEqual(before, after) {
					t.Errorf("the templates went from %v to %v", before, after)
				}
			})
		}
	}
}

func templates(t *testing.T, ns string, m sample.Manifest) (all []corev1.PodTemplateSpec) {
	t.Helper()
	stored, err := waitForObjects(t, ns, "ray.io/v1", m.Kind.Kind, 1)[0].MarshalJSON()
	must(t, err)
	w, err := m.Kind.Decode(stored)
	must(t, err)
	for _, role := range w.Roles {
		all = append(all, *role.Template)
	}
	return all
}

// The Job is made from the head's template, with its plan, while the cluster is being deleted.
func testRedisCleanup(t *testing.T) {
	ns := c.Namespace(t)
	govern(t, ns, "first", "limits: {requiredLabels: [team]}")
	doomed := create(t, ns, sample.RayCluster.With("metadata.labels[team]", "a").With("spec.gcsFaultToleranceOptions.redisAddress", "redis"))
	c.WaitForReadyPods(t, ns, 2)
	must(t, c.Client.Delete(t.Context(), doomed))
	pod := c.WaitForReadyPods(t, ns, 1, client.MatchingLabels{"ray.io/node-type": "redis-cleanup"})[0]
	if pod.Labels[api.LabelPodGroup] != "" {
		t.Errorf("it has %v", pod.Labels)
	}
	c.SucceedPod(t, &pod)
	c.WaitUntilGone(t, doomed)
}
