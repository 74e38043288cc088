package cluster_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestGangBackend(t *testing.T) {
	c := fakecluster.Cluster{LacksGroups: []string{"scheduling.volcano.sh"}}
	runClusterCases(t, "gang-backend", map[string]clusterCase{
		"the CRD is missing": {
			cluster: c, manifest: jobRunning(2, podAsking(""), asGang), policy: gangPolicy,
			want: "metadata.annotations[muster.dev/gang]: Forbidden: the gang back end volcano needs the CRD podgroups.scheduling.volcano.sh (v1beta1), " +
				`which is not installed; install it, or set this to "false"`,
		},
		"Kubernetes' own API is off": {
			cluster: fakecluster.Cluster{LacksGroups: []string{"scheduling.k8s.io"}}, manifest: jobRunning(2, podAsking(""), asGang), policy: "gang: {backend: native}",
			want: "metadata.annotations[muster.dev/gang]: Forbidden: the gang back end native needs the API podgroups.scheduling.k8s.io (v1alpha2 or v1beta1), " +
				"which is not served; switch on the feature gate GenericWorkload, on Kubernetes 1.36 also GangScheduling, " +
				`and add the API to the API server's --runtime-config, or set this to "false"`,
		},
		"the scheduler that would make the PodGroup is missing": {
			cluster: fakecluster.Cluster{LacksGroups: []string{"scheduling.run.ai"}}, policy: "gang: {backend: kai}",
			manifest: lwsRunning(1, 4, podAsking(""), `annotations: {kai.scheduler/segment-size: "2"}`, ""),
			want: "metadata.annotations[muster.dev/gang]: Forbidden: the gang back end kai needs the CRD podgroups.scheduling.run.ai (v2alpha2), " +
				`which is not installed; install it, or set this to "false"`,
		},
		"another back end's is missing": {cluster: c, manifest: jobRunning(2, podAsking(""), asGang), policy: "gang: {backend: kai}"},
		"the pods run on another cluster": {
			cluster: c, policy: gangPolicy,
			manifest: flowObject("batch/v1", "Job", asGang, "managedBy: kueue.x-k8s.io/multikueue, "+indexedSpec(2, podAsking(""))),
		},
		"no back end":        {cluster: c, manifest: jobRunning(2, podAsking(""), asGang)},
		"a Job gets no gang": {cluster: c, manifest: jobRunning(2, podAsking(""), ""), policy: gangPolicy},
		"the gang is off":    {cluster: c, manifest: lwsRunning(1, 2, podAsking(""), `annotations: {muster.dev/gang: "false"}`, ""), policy: gangPolicy},
		"another scheduler":  {cluster: c, manifest: lwsRunning(1, 2, podAsking("", "schedulerName: mine"), "", ""), policy: gangPolicy},
	})
}
