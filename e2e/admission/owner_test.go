package admission

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

const (
	ownerField = "metadata.annotations[" + api.AnnotationOwner + "]"

	prepareJob = `
apiVersion: batch/v1
kind: Job
metadata: {name: prepare}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox}]
`
)

var ownedByPrepare = annotated(api.AnnotationOwner, "jobs.batch/prepare")

func TestOwnerBecomesAReference(t *testing.T) {
	t.Parallel()
	forEach(t, kinds, testOwnerReference)
}

func testOwnerReference(t *testing.T, k kind) {
	ns := c.Namespace(t)
	owner := c.Create(t, ns, prepareJob).Must(t)
	wantOwner(t, c.Create(t, ns, k.good(t, ownedByPrepare), cluster.DryRun).Must(t), owner)
}

func TestAWorkloadIsCollectedWithItsOwner(t *testing.T) {
	t.Parallel()
	ns, manifest := c.Namespace(t), jobSet.good(t, ownedByPrepare)
	owner := c.Create(t, ns, prepareJob).Must(t)
	owned := c.Create(t, ns, manifest).Must(t)
	c.WaitForReadyPods(t, ns, len(jobSet.pods))

	// The file has no owner reference, so a replace would drop it.
	wantOwner(t, cluster.Parse(t, send(t, ns, "replace", manifest))[0], owner)

	must(t, c.Client.Delete(t.Context(), owner, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	c.WaitUntilGone(t, owned)
	c.WaitForPods(t, ns, 0)
}

func TestTheOwnersKindMustBeAllowed(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`).Must(t)
	pod := c.Create(t, ns, `{apiVersion: v1, kind: Pod, metadata: {name: driver}, spec: {containers: [{name: main, image: busybox}]}}`).Must(t)

	wantOwner(t, c.Create(t, ns, job.good(t, annotated(api.AnnotationOwner, "pods/driver")), cluster.DryRun).Must(t), pod)
	notAllowed := job.good(t, annotated(api.AnnotationOwner, "configmaps/settings"))
	wantRefusal(t, c.Create(t, ns, notAllowed).Err, ownerField, "configmaps")
	wantRefusal(t, c.Create(t, ns, notAllowed, cluster.DryRun).Err, ownerField, "configmaps")
}

func TestTheRequesterMustBeAllowedToGetTheOwner(t *testing.T) {
	t.Parallel()
	ns, manifest := c.Namespace(t), jobSet.good(t, ownedByPrepare)
	outsider := userWith(t, ns, "outsider", createJobSets)
	insider := userWith(t, ns, "insider", createJobSets, `{apiGroups: [batch], resources: [jobs], resourceNames: [prepare], verbs: [get]}`)

	absent := c.Create(t, ns, manifest, outsider).Err
	owner := c.Create(t, ns, prepareJob).Must(t)
	present := c.Create(t, ns, manifest, outsider).Err
	wantRefusal(t, present, ownerField)
	wantRefusal(t, c.Create(t, ns, manifest, outsider, cluster.DryRun).Err, ownerField)
	if absent == nil || absent.Error() != present.Error() {
		t.Errorf("the refusal tells whether the owner exists:\n%v\n%v", absent, present)
	}
	wantOwner(t, c.Create(t, ns, manifest, insider, cluster.DryRun).Must(t), owner)
}

func TestAMissingOwnerIsOnlyAWarningOnADryRun(t *testing.T) {
	t.Parallel()
	ns, manifest := c.Namespace(t), jobSet.good(t, ownedByPrepare)
	wantRefusal(t, c.Create(t, ns, manifest).Err, ownerField, "prepare")

	dry := c.Create(t, ns, prepareJob+"---\n"+manifest, cluster.DryRun)
	dry.Must(t)
	if !slices.ContainsFunc(dry.Warnings, func(warning string) bool { return strings.Contains(warning, "prepare") }) {
		t.Errorf("got the warnings %q, want one about the owner", dry.Warnings)
	}

	// For real, the first document is stored before the second is sent.
	created := c.Create(t, ns, prepareJob+"---\n"+manifest)
	owner := created.Must(t)
	wantOwner(t, created.Objects[1], owner)
}

func wantOwner(t *testing.T, owned, owner *unstructured.Unstructured) {
	t.Helper()
	want := []metav1.OwnerReference{{APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID()}}
	if diff := cmp.Diff(want, owned.GetOwnerReferences()); diff != "" {
		t.Errorf("owner references (-want +got):\n%s", diff)
	}
}
