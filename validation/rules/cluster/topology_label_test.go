package cluster_test

import (
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestTopologyLabel(t *testing.T) {
	c := fakecluster.Of(fakecluster.NodePool{Count: 2, Labels: "example.com/rack: a"}, fakecluster.NodePool{Count: 2, Has: wholeHost})
	within := func(key string) string { return "annotations: {muster.dev/same-topology: " + key + "}" }
	spread := func(when string) string {
		return onePod("", "topologySpreadConstraints: [{maxSkew: 1, topologyKey: row, whenUnsatisfiable: "+when+"}]")
	}
	const at = "metadata.annotations[muster.dev/same-topology]: "
	runClusterCases(t, "topology-label", map[string]clusterCase{
		"no node has it":     {cluster: c, manifest: jobRunning(2, podAsking(""), within("row")), want: at + `no node has the label "row"`},
		"some nodes have it": {cluster: c, manifest: jobRunning(2, podAsking(""), within("example.com/rack"))},
		"a mistyped key": {
			cluster: c, manifest: jobRunning(2, podAsking(""), within("example.com/rak")),
			want: at + `no node has the label "example.com/rak"; did you mean "example.com/rack"?`,
		},
		"only the wrong nodes have it": {
			cluster: c, manifest: jobRunning(2, podAsking(wholeHost), within("example.com/rack")),
			want: at + `no node that could hold the pods has the label "example.com/rack"`,
		},
		"no node could hold the pods anyway": {cluster: c, manifest: jobRunning(2, podAsking("cpu: 999"), within("row"))},
		"once for all groups": {
			cluster:  c,
			manifest: jobSetRunning("annotations: {muster.dev/exclusive-topology: row}", replicatedRunning("a", 2, 2, podAsking(""), ""), replicatedRunning("b", 1, 2, podAsking(""), "")),
			want:     `metadata.annotations[muster.dev/exclusive-topology]: no node has the label "row"`,
		},
		"the controller's own placement": {
			cluster: c, manifest: lwsRunning(1, 2, podAsking(""), "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: row}", ""),
			want: `metadata.annotations: no node has the label "row"`,
		},
		"Kueue's placement": {
			cluster: c, manifest: jobRunning(2, strings.Replace(podAsking(""), "labels:", "annotations: {kueue.x-k8s.io/podset-required-topology: row}, labels:", 1), ""),
			want: `spec.template.metadata.annotations[kueue.x-k8s.io/podset-required-topology]: no node has the label "row"`,
		},
		"the pod's own affinity": {
			cluster: c, manifest: onePod("", "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: row, labelSelector: {}}]}}"),
			want: `spec.template.spec.affinity.podAffinity: no node has the label "row"`,
		},
		"a spread that must hold": {cluster: c, manifest: spread("DoNotSchedule"), want: `spec.template.spec.topologySpreadConstraints[0]: no node has the label "row"`},
		"a spread that may not":   {cluster: c, manifest: spread("ScheduleAnyway")},
	})
}
