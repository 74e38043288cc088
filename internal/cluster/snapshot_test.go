package cluster

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes/fake"
	metadatafake "k8s.io/client-go/metadata/fake"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestASnapshotHoldsThePoliciesThatTurnARuleOff(t *testing.T) {
	const off = `{"match":{"namespaceSelector":{"matchLabels":{"tier":%q}}},"rules":{"pod-template":"off"}}`
	job := build.New("Job").Set("metadata.namespace", `"team"`).Container(func(c *corev1.Container) { c.ImagePullPolicy = "Seldom" })
	for tier, want := range map[string]bool{"gpu": false, "other": true} {
		reader := &Reader{
			catalog:  admission.Builtin(),
			typed:    fake.NewClientset(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Labels: map[string]string{"tier": "gpu"}}}),
			metadata: metadatafake.NewSimpleMetadataClient(metadatafake.NewTestScheme()),
			dynamic: dynamicfake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(),
				map[schema.GroupVersionResource]string{PolicyResource: "WorkloadPolicyList"}, storedPolicy(t, "lenient", fmt.Sprintf(off, tier))),
		}
		snapshot, err := reader.Snapshot(t.Context(), job.Workload())
		if err != nil || len(snapshot.Gaps) > 0 {
			t.Fatal(err, snapshot.Gaps)
		}
		causes := diagnosis.Diagnose(snapshot).Causes
		if got := slices.ContainsFunc(causes, func(c diagnosis.Cause) bool { return c.ID == "invalid-spec" }); got != want {
			t.Errorf("with the rule off in the tier %q: got %v", tier, causes)
		}
	}
}
