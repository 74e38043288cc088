package cluster

import (
	"context"
	"fmt"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Touch changes an annotation of the object, which wakes its controller.
func (c *Cluster) Touch(ctx context.Context, object client.Object) error {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"e2e.test/touched":"%d"}}}`, time.Now().UnixNano())
	return c.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// KeepTouching touches the object until the test ends.
func (c *Cluster) KeepTouching(t testing.TB, object client.Object) {
	touched, _ := object.DeepCopyObject().(client.Object)
	var toucher wait.Group
	t.Cleanup(toucher.Wait)
	toucher.Start(func() {
		wait.UntilWithContext(t.Context(), func(ctx context.Context) {
			if err := c.Touch(ctx, touched); err != nil && ctx.Err() == nil {
				t.Logf("touch %s: %v", touched.GetName(), err)
			}
		}, 500*time.Millisecond)
	})
}

// RunNow has a CronJob seem to have missed a run, which its controller then makes up for. The schedule
// must fire at least once a year.
func (c *Cluster) RunNow(ctx context.Context, namespace, name string) error {
	cronJob := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	patch := fmt.Appendf(nil, `{"status":{"lastScheduleTime":%q}}`, time.Now().AddDate(-1, 0, -2).UTC().Format(time.RFC3339))
	return c.Client.Status().Patch(ctx, cronJob, client.RawPatch(types.MergePatchType, patch))
}
