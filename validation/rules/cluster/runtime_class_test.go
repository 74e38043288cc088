package cluster_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestRuntimeClass(t *testing.T) {
	c := withRuntimeClass(fakecluster.Cluster{}, "")
	runClusterCases(t, "runtime-class", map[string]clusterCase{
		"it exists": {cluster: c, manifest: onePod("", "runtimeClassName: sandbox")},
		"it is missing": {
			cluster: c, manifest: onePod("", "runtimeClassName: nvidia"),
			want: `spec.template.spec.runtimeClassName: there is no RuntimeClass "nvidia"; create it, or name another`,
		},
	})
}
