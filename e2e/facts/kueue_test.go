package facts_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAllRightsInANamespaceDoNotMakeAUserKueue(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: owner},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: NAME}]}`)
	s.create(build.New("Job").Name("train").Pods(2).Limit("google.com/tpu", "4").Set("spec.suspend", "true").String())
	resume := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"suspend": false, "template": {"spec": {"nodeSelector": {
  "cloud.google.com/gke-tpu-accelerator": "tpu-v6e-slice", "cloud.google.com/gke-tpu-topology": "4x4"}}}}}`))
	owner := c.ClientAs(t, s.name)
	cluster.WaitFor(t, "Muster refuses the patch", func(ctx context.Context) error {
		queued := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "train"}}
		if err := owner.Patch(ctx, queued, resume, client.FieldOwner("kueue")); err == nil {
			t.Fatal("the patch went through")
		} else if !strings.Contains(err.Error(), "[tpu-hosts]") {
			return fmt.Errorf("it fails for another reason: %w", err)
		}
		return nil
	})
}
