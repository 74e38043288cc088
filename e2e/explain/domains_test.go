package explain

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// addShelves adds a node for each letter, with one of a device that only this test asks for. It returns a container's request.
func addShelves(t *testing.T, device string, shelves string) string {
	for i, shelf := range shelves {
		c.AddNode(t, cluster.Node{
			Name: fmt.Sprintf("%s-%c%d", device, shelf, i), Taints: ownTaint, Labels: map[string]string{device: "true", "example.com/shelf": string(shelf)},
			Capacity: map[corev1.ResourceName]string{corev1.ResourceName("example.com/" + device): "1"},
		})
	}
	return "resources: {limits: {example.com/" + device + ": 1}}"
}

// Muster is off here, or it would end the wait. So might coscheduling, by chance.
func TestGangBesideAFreeDomain(t *testing.T) {
	c.Backend.Only(t, cluster.Volcano, cluster.KAI, cluster.Native)
	cluster.FullOnly(t)
	t.Parallel()
	ns, s := c.PlainNamespace(t), inGang(2)
	s.container = addShelves(t, "passed", "abb")
	s.pod += ", " + ownToleration + `, affinity: {
  podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: example.com/shelf, labelSelector: {matchLabels: {job-name: train}}}]},
  nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: example.com/shelf, operator: In, values: [a]}]}}]}}`
	c.Create(t, ns, string(jsondoc.Marshal(c.Backend.NewPodGroup("", "crew", 2)))).Must(t)
	c.Create(t, ns, job(s)).Must(t)
	expect(t, ns, "job/train", pending("domain-passed-over", "example.com/shelf=b"))
}

func TestGangThatIsLargerThanTheCluster(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, jobSet(shape{pods: 4, pod: ownToleration + `, nodeSelector: {scarce: "true"}`, container: addShelves(t, "scarce", "aa")})).Must(t)
	expect(t, ns, "jobset/train", pending("gang-no-room", "would hold only 2"))
}
