package goodjobs

import (
	"context"
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestASliceRunsWhereAffinityMayNotLeaveTheNamespace(t *testing.T) {
	t.Parallel()
	eachKind(t, []string{"Job", "JobSet", "LeaderWorkerSet", "JAXJob"}, func(s *site, b build.Builder) {
		s.addSlice(v6e, "2x4", 2)
		quota := s.create(`
apiVersion: v1
kind: ResourceQuota
metadata: {name: confined}
spec:
  hard: {pods: 0}
  scopeSelector: {matchExpressions: [{scopeName: CrossNamespacePodAffinity, operator: Exists}]}`)
		cluster.WaitFor(s.t, "the quota is counted", func(ctx context.Context) error {
			var counted corev1.ResourceQuota
			err := s.Client.Get(ctx, client.ObjectKeyFromObject(quota), &counted)
			if err == nil && len(counted.Status.Used) == 0 {
				return errors.New("it has no status")
			}
			return err
		})
		s.submit(s.onSlots(b).TPU(v6e, "2x4", 4))
		s.running(2)
	})
}
