package cluster_test

import (
	"testing"

	schedulingv1 "k8s.io/api/scheduling/v1"

	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestPriorityClass(t *testing.T) {
	c := fakecluster.Cluster{Priorities: []*schedulingv1.PriorityClass{build.FromFlow[schedulingv1.PriorityClass]("metadata: {name: high}")}}
	const at, missing = "spec.template.spec.priorityClassName: ", `there is no PriorityClass "urgent"; create it, or name another`
	runClusterCases(t, "priority-class", map[string]clusterCase{
		"it exists":     {cluster: c, manifest: onePod("", "priorityClassName: high")},
		"none is named": {cluster: c, manifest: onePod("")},
		"it is missing": {cluster: c, manifest: onePod("", "priorityClassName: urgent"), want: at + missing},
		"it is mistyped": {
			cluster: c, manifest: onePod("", "priorityClassName: hihg"), want: at + `there is no PriorityClass "hihg"; did you mean "high"?`,
		},
		"a policy names it": {cluster: c, manifest: onePod(""), policy: "pod: {priorityClassName: urgent}", want: at + missing},
		"the gang's own": {
			cluster: c, manifest: torchRunning(podAsking(""), 1, podAsking(""), "runPolicy: {schedulingPolicy: {priorityClass: urgent}}"),
			want: "spec.runPolicy.schedulingPolicy.priorityClass: " + missing,
		},
	})
}
