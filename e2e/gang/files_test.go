package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// A manifest in a file asks for no slot. It runs unchanged, in a namespace whose pods get only the site's nodes.

const (
	siteLabel = "e2e.test/site"
	poolLabel = "cloud.google.com/gke-nodepool"
)

func fencedSite(t testing.TB, c *cluster.Cluster) *site {
	s := &site{c, t, c.Namespace(t)}
	s.patch(s.namespaceObject(), `{"metadata":{"annotations":{"scheduler.alpha.kubernetes.io/node-selector":"%s=%s"}}}`, siteLabel, s.namespace)
	s.waitFor("the namespace's pods are fenced in", func(context.Context) error {
		answer := s.Create(t, s.namespace, "{apiVersion: v1, kind: Pod, metadata: {name: probe}, spec: {containers: [{name: c, image: probe}]}}", cluster.DryRun)
		if answer.Err != nil {
			return answer.Err
		}
		return expect("the selector", field(answer.Objects[0], "spec.nodeSelector.@values.0").String(), s.namespace)
	})
	return s
}

func (s *site) namespaceObject() *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}}
}

func field(object client.Object, path string) gjson.Result {
	return gjson.GetBytes(jsondoc.Marshal(object), path)
}

func (s *site) addHost(name string, nodeLabels map[string]string, device corev1.ResourceName, devices string) {
	s.t.Helper()
	s.AddNode(s.t, cluster.Node{
		Name: s.namespace + "-" + name, Labels: labels.Merge(nodeLabels, labels.Set{siteLabel: s.namespace}),
		Capacity: map[corev1.ResourceName]string{"cpu": "96", "memory": "1Ti", device: devices},
	})
}

// addZones adds nodes of 8 GPUs. Their names alternate between the zones, so no gang stays in one by chance.
func (s *site) addZones(zones, nodesEach int) {
	s.t.Helper()
	for i := range zones * nodesEach {
		s.addHost(fmt.Sprint(i), map[string]string{corev1.LabelTopologyZone: s.zone(i % zones)}, "nvidia.com/gpu", "8")
	}
}

func (s *site) zone(index int) string { return fmt.Sprintf("%s-zone-%d", s.namespace, index) }

// addSlice adds a node pool of TPU v6e.
func (s *site) addSlice(pool, topology string, hosts int) {
	s.t.Helper()
	for i := range hosts {
		s.addHost(fmt.Sprint(pool, i), map[string]string{
			"cloud.google.com/gke-tpu-accelerator": "tpu-v6e-slice", "cloud.google.com/gke-tpu-topology": topology, poolLabel: s.namespace + "-" + pool,
		}, "google.com/tpu", "4")
	}
}

// documents returns the objects of a file, with each List's items in its place.
func documents(t testing.TB, path string) (objects []*unstructured.Unstructured) {
	t.Helper()
	written, err := cluster.ReadManifests(path)
	must(t, err)
	for _, object := range written {
		if !object.IsList() {
			objects = append(objects, object)
			continue
		}
		list, err := object.ToList()
		must(t, err)
		for i := range list.Items {
			objects = append(objects, &list.Items[i])
		}
	}
	return objects
}

// load creates objects until the test ends. A node becomes one of the site's, and a CronJob starts a run.
func (s *site) load(objects ...*unstructured.Unstructured) {
	s.t.Helper()
	for _, object := range objects {
		object = object.DeepCopy()
		if object.GetKind() == "Node" {
			object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{siteLabel: s.namespace}))
		}
		created := s.loadManifest(string(jsondoc.Marshal(object)))
		if created.GetKind() == "CronJob" {
			must(s.t, s.RunNow(s.t.Context(), s.namespace, created.GetName()))
		}
	}
}

func (s *site) loadManifest(manifest string) *unstructured.Unstructured {
	s.t.Helper()
	answer := s.Create(s.t, s.namespace, manifest)
	for _, created := range answer.Objects {
		s.t.Cleanup(func() {
			must(s.t, client.IgnoreNotFound(s.Client.Delete(context.Background(), created, client.PropagationPolicy(metav1.DeletePropagationBackground))))
		})
	}
	return answer.Must(s.t)
}

// domains returns, for each set of pods, the one value that their nodes have for a label. It fails if they have more.
func (s *site) domains(pods []corev1.Pod, label string, setOf func(corev1.Pod) string) map[string]string {
	s.t.Helper()
	domains := map[string]string{}
	for _, pod := range pods {
		var node corev1.Node
		must(s.t, s.Client.Get(s.t.Context(), client.ObjectKey{Name: pod.Spec.NodeName}, &node))
		set := setOf(pod)
		domains[set] = cmp.Or(domains[set], node.Labels[label])
		must(s.t, expect(fmt.Sprintf("the %s of %s, in the set %q", label, pod.Name, set), node.Labels[label], domains[set]))
	}
	maps.DeleteFunc(domains, func(_, domain string) bool { return domain == "" })
	return domains
}
