package spec_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

var (
	// podMakers are the kinds whose controllers create the workers' pods, and jobMakers those where a Job does.
	podMakers = slices.Concat(sample.Kubeflow(), sample.MPIKinds)
	jobMakers = []sample.Manifest{sample.Job, sample.CronJob, sample.JobSet}
)

const vaultKey = "$template.metadata.annotations[vault.hashicorp.com/agent-inject]"

func mounting(m sample.Manifest, volume string) sample.Manifest {
	return m.With("$main.volumeMounts", "[{name: "+volume+", mountPath: /data}]")
}

func TestDoubtfulTemplate(t *testing.T) {
	ruletest.Run(t, "doubtful-template",
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "procMount", Field: "$main.securityContext.procMount", Bad: "Unmasked", Good: "Default", Says: "hostUsers"}),
		[]ruletest.Pair{{
			Name: "not the injector's usual volume", Of: mounting(sample.TFJob, "a").With(vaultKey, `"true"`),
			Field: "$main.volumeMounts[0].name", Bad: "secrets", Good: "vault-secrets", Says: "Vault",
		}},
	)
}

// wantRules wants exactly these rules, apart by spaces, to have something to say.
func wantRules(t *testing.T, m sample.Manifest, admitter admission.Admitter, want string) {
	t.Helper()
	admitter.Catalog = admission.Builtin()
	outcome, err := admitter.Offline(ruletest.Decode(t, m))
	if err != nil {
		t.Fatal(err)
	}
	var rules []string
	for _, finding := range outcome.Findings {
		if finding.Rule != "sidecar-injected" { // What an injector does to the job's end is another matter.
			rules = append(rules, finding.Rule)
		}
	}
	if got := strings.Join(rules, " "); got != want {
		t.Errorf("%s: want %q, got %q", m, want, outcome.Findings)
	}
}

func onRelease(minor uint) admission.Admitter {
	return admission.Admitter{Cluster: fakecluster.Cluster{Minor: minor, Ranges: []*corev1.LimitRange{}}}
}

func TestTheClustersVersionSettlesADoubt(t *testing.T) {
	for _, m := range sample.All() {
		unmasked := m.With("$main.securityContext.procMount", "Unmasked")
		wantRules(t, unmasked, onRelease(32), "doubtful-template")
		wantRules(t, unmasked, onRelease(33), "pod-template")
		wantRules(t, unmasked.With("$main.image", ""), onRelease(32), "pod-template doubtful-template")
	}
	tiny := sample.TFJob.With("$pod.resources.limits[memory]", "100m")
	wantRules(t, tiny, onRelease(33), "")
	wantRules(t, tiny, onRelease(34), "memory-limit")
	managed := sample.JobSet.With("$job.managedBy", "no-domain")
	wantRules(t, managed, onRelease(31), "")
	wantRules(t, managed, onRelease(32), "child-object")
}

func TestAMountOfAnInjectedVolume(t *testing.T) {
	const istioLabel, fuseKey = "$template.metadata.labels[sidecar.istio.io/inject]", "$template.metadata.annotations[gke-gcsfuse/volumes]"
	for name, c := range map[string]struct{ key, value, volume, want string }{
		"Vault":                      {vaultKey, `"true"`, "vault-secrets", ""},
		"Istio":                      {istioLabel, `"true"`, "istio-envoy", ""},
		"gcsfuse":                    {fuseKey, `"true"`, "gke-gcsfuse-cache", ""},
		"another name":               {fuseKey, `"true"`, "data", "doubtful-template"},
		"the namespace may ask":      {istioLabel, "", "istio-envoy", "doubtful-template"},
		"the pod declines":           {istioLabel, `"false"`, "istio-envoy", "pod-template"},
		"nothing asks for injection": {vaultKey, "", "vault-secrets", "pod-template"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, m := range podMakers {
				wantRules(t, mounting(m, c.volume).With(c.key, c.value), admission.Admitter{}, c.want)
			}
			for _, m := range jobMakers {
				wantRules(t, mounting(m, c.volume).With(c.key, c.value), admission.Admitter{}, "pod-template")
			}
		})
	}
}

func TestAStatefulSetsTemplateIsJudgedFrom134(t *testing.T) {
	m := mounting(sample.LeaderWorkerSet, "vault-secrets").With(vaultKey, `"true"`)
	wantRules(t, m, onRelease(33), "")
	wantRules(t, m, onRelease(34), "pod-template")
	wantRules(t, m, admission.Admitter{}, "doubtful-template")
}

func TestAMountOfAPolicysVolume(t *testing.T) {
	admitter := admission.Admitter{Policies: build.Policies("pod: {volumes: [{name: scratch, emptyDir: {}}]}")}
	wantRules(t, mounting(sample.PyTorchJob, "scratch"), admitter, "")
	wantRules(t, mounting(sample.PyTorchJob, "other"), admitter, "pod-template")
}

func limitRange(name, defaults string) *corev1.LimitRange {
	return build.FromFlow[corev1.LimitRange]("metadata: {name: " + name + "}, spec: {limits: [{type: Container, " + defaults + "}]}")
}

func TestALimitRangeSuppliesALimit(t *testing.T) {
	type ranges = []*corev1.LimitRange
	fits, other := limitRange("a", "default: {example.com/npu: 2}"), limitRange("a", "default: {example.com/npu: 1}")
	for name, c := range map[string]struct {
		cluster facts.Cluster
		given   ranges
		want    string
	}{
		"given":                         {given: ranges{fits}},
		"given as a maximum":            {given: ranges{limitRange("a", "max: {example.com/npu: 2}")}},
		"none given":                    {want: "resources"},
		"of another amount":             {given: ranges{other}, want: "resources"},
		"of another resource":           {given: ranges{limitRange("a", "default: {cpu: 1}")}, want: "resources"},
		"one of two fits":               {given: ranges{other, limitRange("b", "default: {example.com/npu: 2}")}},
		"in the cluster":                {cluster: fakecluster.Cluster{WatchedRanges: ranges{fits}}},
		"too new for the watch":         {cluster: fakecluster.Cluster{Ranges: ranges{fits}}},
		"none in the cluster":           {cluster: fakecluster.Cluster{Ranges: ranges{}}, want: "resources"},
		"the cluster's cannot be read":  {cluster: fakecluster.Cluster{}, want: "doubtful-template"},
		"the cluster's is applied over": {cluster: fakecluster.Cluster{WatchedRanges: ranges{fits}, Ranges: ranges{fits}}, given: ranges{other}, want: "resources"},
	} {
		t.Run(name, func(t *testing.T) {
			admitter := admission.Admitter{Cluster: c.cluster, Given: facts.Given{LimitRanges: c.given}}
			for _, m := range podMakers {
				wantRules(t, m.With("$main.resources.requests[example.com/npu]", "2"), admitter, c.want)
			}
			for _, m := range jobMakers {
				wantRules(t, m.With("$main.resources.requests[example.com/npu]", "2"), admitter, "resources")
			}
		})
	}
}

func TestALimitRangeCountsTowardAPodsSize(t *testing.T) {
	cluster := fakecluster.Of(fakecluster.NodePool{Count: 1})
	for cpus, want := range map[string]string{"64": "", "65": "pod-fit"} {
		cluster.WatchedRanges = []*corev1.LimitRange{limitRange("a", "defaultRequest: {cpu: "+cpus+"}")}
		wantRules(t, sample.Job, admission.Admitter{Cluster: cluster}, want)
	}
}
