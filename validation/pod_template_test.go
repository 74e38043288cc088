package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestPodTemplate(t *testing.T) {
	testPairs(t, "pod-template",
		forKinds(sample.All(), pair{name: "no image", field: "$main.image", bad: "", good: "a"}),
		forKinds(sample.All(), pair{
			name:  "port name",
			field: "$main.ports", bad: "[{name: sixteen-letters1, containerPort: 80}]", good: "[{name: fifteen-letters, containerPort: 80}]", at: "$main.ports[0].name",
		}),
		forKinds(sample.All(), pair{name: "label", field: "$template.metadata.labels[team]", bad: "a-", good: "a"}),
		forKinds(sample.All(), pair{
			name:  "mount without a volume",
			field: "$main.volumeMounts", bad: "[{name: data, mountPath: /data}]", good: "[]", at: "$main.volumeMounts[0].name", says: "declare it",
		}),
		[]pair{
			{name: "only a pod shows it", of: sample.Job, field: "$main.image", bad: `" a"`, good: "a"},
			{
				name: "bad volume that is mounted", of: sample.Job.With("$main.volumeMounts", "[{name: data, mountPath: /data}]"),
				field: "$pod.volumes", bad: "[{name: data, hostPath: {}}]", good: "[{name: data, newerSource: {}}]", at: "$pod.volumes[0].hostPath.path",
			},
			{
				name: "mount of the controller's volume", of: sample.MPIJob,
				field: "$main.volumeMounts[0]", bad: "{name: mpi-job-config, mountPath: /a}", good: "{name: ssh-auth, mountPath: /a}", at: "$main.volumeMounts[0].name",
			},
			{
				name: "mount of a claim", of: sample.LeaderWorkerSet.With("$main.volumeMounts", "[{name: data, mountPath: /data}]"),
				field: "$role.volumeClaimTemplates[0]", bad: "", good: dataClaim, at: "$main.volumeMounts[0].name",
			},
			{name: "host name that stays", of: sample.TFJob, field: "$pod.hostname", bad: "a_b", good: "a-b"},
			{
				name: "empty source", of: sample.JobSet,
				field: "$main.env", bad: "[{name: A, valueFrom: {}}]", good: "[{name: A, valueFrom: {vaultKeyRef: {name: a}}}]", at: "$main.env[0].valueFrom",
			},
			{
				name: "misspelt source", of: sample.JobSet,
				field: "$main.envFrom", bad: "[{secretKeyRef: {name: a}}]", good: "[{vaultRef: {name: a}}]",
			},
			{
				name: "probe without a handler", of: sample.Job,
				field: "$main.livenessProbe", bad: "{periodSeconds: 1}", good: "{periodSeconds: 1, websocket: {port: 1}}",
			},
			{name: "overhead", of: sample.Job, field: "$pod.overhead", bad: "{cpu: 1}", good: ""},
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
			wantNoFinding(t, m.With(path, value))
		}
	}
}

func TestReplacedHostNamesAreNotJudged(t *testing.T) {
	wantNoFinding(t, sample.MPIJob.With("$pod.hostname", "a_b"))
	wantNoFinding(t, sample.LeaderWorkerSet.With("$pod.hostname", "a_b"))
	wantNoFinding(t, sample.JobSet.With("$pod.subdomain", "a_b"))
}
