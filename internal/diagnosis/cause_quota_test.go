package diagnosis

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAQuotaOnLimitsHoldsPodsBack(t *testing.T) {
	withUsed := func(used string) func(*scene) {
		return func(s *scene) {
			s.Pods.Items = s.Pods.Items[:len(s.Pods.Items)-1]
			s.Quotas = List[corev1.ResourceQuota]{Read: true, Items: []corev1.ResourceQuota{*build.FromFlow[corev1.ResourceQuota](
				"metadata: {name: caps}, spec: {hard: {limits.cpu: 10}}, status: {hard: {limits.cpu: 10}, used: {limits.cpu: " + used + "}}")}}
		}
	}
	for kind, manifest := range map[string]string{"Job": indexedJob, "JobSet": twoGroups, "LeaderWorkerSet": twoServers} {
		manifest = strings.Replace(manifest, "limits: {", "requests: {cpu: 1}, limits: {cpu: 3, ", 1)
		check(t, map[string]diagnosisCase{
			kind + " over it":   {manifest, withUsed("8"), StatePending, []string{"quota"}, "limits.cpu: 8 of 10 in use, and the next pod needs 3."},
			kind + " within it": {manifest, withUsed("7"), StatePending, []string{"unknown"}, ""},
		})
	}
}
