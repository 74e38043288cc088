package gang_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

// The schedulers themselves do not run here, so the pods stay Pending.
func TestPodGroupsFitTheirRealCRDs(t *testing.T) {
	t.Parallel()
	for backend, test := range map[string]struct {
		crds                   func(context.Context) ([]string, error)
		groupKey, spec, status string
		kind                   schema.GroupVersionKind
	}{
		"volcano": {
			crds: tools.VolcanoCRDs, groupKey: "scheduling.k8s.io/group-name",
			kind:   schema.GroupVersionKind{Group: "scheduling.volcano.sh", Version: "v1beta1", Kind: "PodGroup"},
			spec:   `{"minMember":2,"minResources":{"SLOT":"2"},"minTaskMember":{"worker":2},"priorityClassName":"urgent","queue":"research"}`,
			status: "Inqueue",
		},
		"kai": {
			crds: tools.KAICRDs, groupKey: "pod-group-name",
			kind: schema.GroupVersionKind{Group: "scheduling.run.ai", Version: "v2alpha2", Kind: "PodGroup"},
			spec: `{"minMember":2,"priorityClassName":"urgent","queue":"research","subGroups":[{"minMember":0,"name":"launcher"},{"minMember":2,"name":"worker"}]}`,
		},
	} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			crds, err := test.crds(t.Context())
			must(t, err)
			standard.InstallCRDs(t, crds...) // Muster is running by now.
			s := &site{standard, t, standard.Namespace(t)}
			s.usePolicy(fmt.Sprintf("gang: {backend: %s, timeoutSeconds: 30}, queue: {name: research}", backend))
			manifest := mpiJob("v2beta1", "launcherCreationPolicy: WaitForWorkersReady, runPolicy: {schedulingPolicy: {priorityClass: urgent}}")
			workload := s.submit("train", manifest)
			queue, _, _ := unstructured.NestedString(workload.Object, "spec", "runPolicy", "schedulingPolicy", "queue")
			must(t, expect("the operator's queue", queue, "research"))

			podGroup := &s.waitForPodGroups(test.kind, 2)[0]
			spec, err := json.Marshal(podGroup.Object["spec"])
			must(t, err)
			must(t, expect("spec", string(spec), strings.ReplaceAll(test.spec, "SLOT", string(s.slot()))))
			for _, pod := range s.WaitForPods(t, s.namespace, 2) {
				must(t, expect("the pod's group", pod.Annotations[test.groupKey], podGroup.GetName()))
			}
			s.expectRenderedPodGroupIsStrict(backend, manifest)

			if test.status != "" { // This status is no subresource, so an update could lose it.
				s.patch(podGroup, `{"status":{"phase":%q}}`, test.status)
			}
			s.patch(workload, `{"spec":{"mpiReplicaSpecs":{"Worker":{"replicas":4}}}}`)
			phase, _, _ := unstructured.NestedString(s.waitForPodGroups(test.kind, 4)[0].Object, "status", "phase")
			must(t, expect("phase", phase, test.status))

			s.patch(workload, suspendRunPolicy, true)
			s.waitForNone(test.kind)
		})
	}
}

// expectRenderedPodGroupIsStrict sends a PodGroup as Muster builds it. A stored one has lost its unknown fields.
func (s *site) expectRenderedPodGroupIsStrict(backend, manifest string) {
	s.t.Helper()
	rendered := s.CLI("render", "--pods", "--gang-backend="+backend, "-n", s.namespace, "-").WithInput(s.fill("rendered", manifest)).Must(s.t)
	sent := 0
	for _, object := range cluster.Parse(s.t, rendered) {
		if object.GetKind() == "PodGroup" {
			must(s.t, s.Client.Create(s.t.Context(), object, client.DryRunAll, client.FieldValidation("Strict")))
			sent++
		}
	}
	must(s.t, expect("rendered PodGroups", sent, 1))
}
