package diagnosis

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAFaultInTheManifestExplainsWhatItCanCause(t *testing.T) {
	waits := strings.Replace(twoGroups, "image: train", "image: train, command: [torchrun, --nnodes=9, --nproc-per-node=4, a.py]", 1)
	ignored := strings.Replace(waits, "kind: JobSet,", `kind: JobSet, metadata: {annotations: {muster.dev/ignore-warnings: "launcher-nodes,launcher-rendezvous,launcher-rank"}},`, 1)
	sidecar := strings.Replace(indexedJob, "containers: [", "containers: [{name: proxy, image: cloud-sql-proxy}, ", 1)
	unready := func(s *scene) { bound(s.pod(0), time.Hour, corev1.PodRunning) }
	crashing := func(s *scene) { crashLooping(s.pod(0), 3, time.Minute) }
	setTo := func(severity string) func(*scene) {
		return func(s *scene) {
			s.Policies = build.Policies(`rules: {sidecar-endless: "` + severity + `"}`).Select(policy.Target{Kind: "Job"})
			unready(s)
		}
	}
	check(t, map[string]diagnosisCase{
		"it runs without end":       {waits, func(*scene) {}, StateRunning, []string{"likely-fault"}, "[launcher-nodes]"},
		"it times out":              {waits, crashing, StateStarting, []string{"likely-fault", "crash-loop"}, "[launcher-nodes]"},
		"it is not ready":           {sidecar, unready, StateStarting, []string{"likely-fault", "not-ready"}, "[sidecar-endless]"},
		"a sidecar crashes nothing": {sidecar, crashing, StateStarting, []string{"crash-loop"}, ""},
		"the warning is ignored":    {ignored, func(*scene) {}, StateRunning, nil, ""},
		"a policy turns it off":     {sidecar, setTo("off"), StateStarting, []string{"not-ready"}, ""},
		"a policy raises it":        {sidecar, setTo("error"), StateStarting, []string{"likely-fault", "not-ready"}, ""},
	})
}
