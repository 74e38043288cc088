package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestPodTemplate(t *testing.T) {
	ruletest.Run(t, "pod-template",
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "no image", Field: "$main.image", Bad: "", Good: "a"}),
		ruletest.ForKinds(sample.All(), ruletest.Pair{
			Name:  "port name",
			Field: "$main.ports", Bad: "[{name: sixteen-letters1, containerPort: 80}]", Good: "[{name: fifteen-letters, containerPort: 80}]", At: "$main.ports[0].name",
		}),
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "label", Field: "$template.metadata.labels[team]", Bad: "a-", Good: "a"}),
		ruletest.ForKinds(sample.All(), ruletest.Pair{
			Name:  "mount without a volume",
			Field: "$main.volumeMounts", Bad: "[{name: data, mountPath: /data}]", Good: "[]", At: "$main.volumeMounts[0].name", Says: "declare it",
		}),
		[]ruletest.Pair{
			{Name: "only a pod shows it", Of: sample.Job, Field: "$main.image", Bad: `" a"`, Good: "a"},
			{
				Name: "bad volume that is mounted", Of: sample.Job.With("$main.volumeMounts", "[{name: data, mountPath: /data}]"),
				Field: "$pod.volumes", Bad: "[{name: data, hostPath: {}}]", Good: "[{name: data, newerSource: {}}]", At: "$pod.volumes[0].hostPath.path",
			},
			{
				Name: "mount of the controller's volume", Of: sample.MPIJob,
				Field: "$main.volumeMounts[0]", Bad: "{name: mpi-job-config, mountPath: /a}", Good: "{name: ssh-auth, mountPath: /a}", At: "$main.volumeMounts[0].name",
			},
			{
				Name: "mount of a claim", Of: sample.LeaderWorkerSet.With("$main.volumeMounts", "[{name: data, mountPath: /data}]"),
				Field: "$role.volumeClaimTemplates[0]", Bad: "", Good: sample.DataClaim, At: "$main.volumeMounts[0].name",
			},
			{Name: "host name that stays", Of: sample.TFJob, Field: "$pod.hostname", Bad: "a_b", Good: "a-b"},
			{
				Name: "empty source", Of: sample.JobSet,
				Field: "$main.env", Bad: "[{name: A, valueFrom: {}}]", Good: "[{name: A, valueFrom: {vaultKeyRef: {name: a}}}]", At: "$main.env[0].valueFrom",
			},
			{
				Name: "misspelt source", Of: sample.JobSet,
				Field: "$main.envFrom", Bad: "[{secretKeyRef: {name: a}}]", Good: "[{vaultRef: {name: a}}]",
			},
			{
				Name: "probe without a handler", Of: sample.Job,
				Field: "$main.livenessProbe", Bad: "{periodSeconds: 1}", Good: "{periodSeconds: 1, websocket: {port: 1}}",
			},
			{Name: "overhead", Of: sample.Job, Field: "$pod.overhead", Bad: "{cpu: 1}", Good: ""},
		},
	)
}

func TestWhatSomeClusterAcceptsPasses(t *testing.T) {
	for path, value := range map[string]string{
		"$main.securityContext.privileged": "true",
		"$main.env":                        "[{name: 1 odd name}]",
		"$pod.tolerations":                 `[{key: a, operator: Gt, value: "1"}]`,
		"$pod.hostAliases":                 "[{ip: 010.0.0.1, hostnames: [a]}]",
		"$pod.resources":                   "{limits: {cpu: 1}}",
		"$pod.volumes":                     "[{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]",
		"$pod.newerField":                  "true",
	} {
		for _, m := range sample.All() {
			ruletest.WantNoFinding(t, m.With(path, value))
		}
	}
}

func TestReplacedHostNamesAreNotJudged(t *testing.T) {
	ruletest.WantNoFinding(t, sample.MPIJob.With("$pod.hostname", "a_b"))
	ruletest.WantNoFinding(t, sample.LeaderWorkerSet.With("$pod.hostname", "a_b"))
	ruletest.WantNoFinding(t, sample.JobSet.With("$pod.subdomain", "a_b"))
}
