package cluster

import (
	"context"
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// KeepTouching changes an annotation of the object until the test ends, so that its controller keeps waking.
func (c *Cluster) KeepTouching(t testing.TB, object client.Object) {
	touched, _ := object.DeepCopyObject().(client.Object)
	var toucher wait.Group
	t.Cleanup(toucher.Wait)
	toucher.Start(func() {
		wait.UntilWithContext(t.Context(), func(ctx context.Context) {
			patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"e2e.test/touched":"%d"}}}`, time.Now().UnixNano())
			if err := c.Client.Patch(ctx, touched, client.RawPatch(types.MergePatchType, patch)); err != nil && ctx.Err() == nil {
				t.Logf("touch %s: %v", touched.GetName(), err)
			}
		}, 500*time.Millisecond)
	})
}
