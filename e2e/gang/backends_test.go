package gang_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

// This is what CI has time for. The schedulers themselves do not run here, so the pods stay Pending.
func TestPodGroupsFitTheirRealCRDs(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for backend, test := range map[*cluster.Backend]struct {
		crds         func(context.Context) ([]string, error)
		spec, status string
	}{
		cluster.Volcano: {
			crds:   tools.VolcanoCRDs,
			spec:   `{"minMember":2,"minResources":{"SLOT":"2"},"minTaskMember":{"worker":2},"priorityClassName":"urgent","queue":"research"}`,
			status: "Inqueue",
		},
		cluster.KAI: {
			crds: tools.KAICRDs,
			spec: `{"minMember":2,"priorityClassName":"urgent","queue":"research","subGroups":[{"minMember":0,"name":"launcher"},{"minMember":2,"name":"worker"}]}`,
		},
	} {
		t.Run(backend.Name, func(t *testing.T) {
			t.Parallel()
			crds, err := test.crds(t.Context())
			must(t, err)
			standard.InstallCRDs(t, crds...) // Muster is running by now.
			s := &site{standard, t, standard.Namespace(t)}
			s.usePolicy(fmt.Sprintf("gang: {backend: %s, timeoutSeconds: 30}, queue: {name: research}", backend.Name))
			manifest := mpiJob("v2beta1", "launcherCreationPolicy: WaitForWorkersReady, runPolicy: {schedulingPolicy: {priorityClass: urgent}}")
			workload := s.submit("train", manifest)
			queue, _, _ := unstructured.NestedString(workload.Object, "spec", "runPolicy", "schedulingPolicy", "queue")
			must(t, expect("the operator's queue", queue, "research"))

			podGroup := &s.waitForPodGroups(backend, 2)[0]
			spec, err := json.Marshal(podGroup.Object["spec"])
			must(t, err)
			must(t, expect("spec", string(spec), strings.ReplaceAll(test.spec, "SLOT", string(s.slot()))))
			for _, pod := range s.WaitForPods(t, s.namespace, 2) {
				must(t, expect("the pod's group", backend.GroupOf(&pod), podGroup.GetName()))
			}
			s.expectRenderedPodGroupIsStrict(backend.Name, manifest)

			if test.status != "" { // This status is no subresource, so an update could lose it.
				s.patch(podGroup, `{"status":{"phase":%q}}`, test.status)
			}
			s.patch(workload, `{"spec":{"mpiReplicaSpecs":{"Worker":{"replicas":4}}}}`)
			phase, _, _ := unstructured.NestedString(s.waitForPodGroups(backend, 4)[0].Object, "status", "phase")
			must(t, expect("phase", phase, test.status))

			s.patch(workload, suspendRunPolicy, true)
			s.waitForNone(backend.PodGroup)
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
