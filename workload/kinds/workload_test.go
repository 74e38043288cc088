package kinds_test

import (
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

// outline writes groups as "2x(leader:1 worker:3)", with the stage and what holds pods back.
func outline(w *workload.Workload) string {
	var groups []string
	for _, group := range w.Groups {
		var roles []string
		for _, role := range group.Roles {
			roles = append(roles, fmt.Sprintf("%s:%d%s", role.Name, role.Pods, map[bool]string{true: " late"}[role.Late]))
		}
		groups = append(groups, fmt.Sprintf("%dx(%s)%s%s", group.Count, strings.Join(roles, " "), group.Stage, map[bool]string{true: "leader first"}[group.LeaderFirst]))
	}
	return strings.Join(groups, ", ")
}

func jobs(list string) build.Builder {
	return build.New("JobSet").Set("spec.replicatedJobs", list)
}

func TestGroupsAndCounts(t *testing.T) {
	job, lws, mpi := build.New("Job"), build.New("LeaderWorkerSet").Groups(2).Pods(4), build.New("MPIJob").Pods(4)
	const exclusive = "alpha.jobset.sigs.k8s.io/exclusive-topology"
	for name, test := range map[string]struct {
		workload build.Builder
		want     string
	}{
		"a Job runs no more pods than it has completions": {job.Pods(8).Set("spec.completions", "3"), "1x(worker:3)"},
		"unset counts are one":                            {job.Set("spec.parallelism", "null").Set("spec.completions", "null"), "1x(worker:1)"},
		"a negative count is no pods":                     {job.Pods(-1), "1x(worker:0)"},
		"unset replicas are one, and zero stays zero":     {jobs(`[{"name":"a"},{"name":"b","replicas":0}]`), "1x(a:1), 0x(b:1)"},
		"InOrder makes a stage of each job":               {jobs(`[{"name":"a"},{"name":"b"}]`).Set("spec.startupPolicy.startupPolicyOrder", `"InOrder"`), "1x(a:1), 1x(b:1)a-ready"},
		"exclusive placement starts the leader first":     {build.New("JobSet").Annotate(exclusive, "rack"), "1x(worker:2)leader first"},
		"but not on labelled nodes":                       {build.New("JobSet").Annotate(exclusive, "rack").Annotate("alpha.jobset.sigs.k8s.io/node-selector", "true"), "1x(worker:2)"},
		"size includes the leader":                        {lws, "2x(leader:1 worker:3)"},
		"a leader may share the workers' template":        {lws.Set("spec.leaderWorkerTemplate.leaderTemplate", "null"), "2x(worker:4)"},
		"LeaderReady starts the leader first":             {lws.Set("spec.startupPolicy", `"LeaderReady"`), "2x(leader:1 worker:3)leader first"},
		"any other launcher policy waits":                 {mpi.Set("spec.launcherCreationPolicy", `"atStartup"`), "1x(Launcher:1 late Worker:3)"},
		"an unknown role gets no pods":                    {mpi.Set("spec.mpiReplicaSpecs.worker", `{"replicas":9}`), "1x(Launcher:1 Worker:3)"},
		"MPI workers default to none":                     {build.New("MPIJobV1").Set("spec.mpiReplicaSpecs.Worker.replicas", "null"), "1x(Launcher:1 Worker:0)"},
		"worker 0 leads a TFJob without a chief":          {build.New("TFJob").Set("spec.tfReplicaSpecs", `{"PS":{},"Worker":{},"Chief":null,"Extra":{}}`), "1x(Worker:1 PS:1 Extra:1)"},
	} {
		if got := outline(test.workload.Workload()); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestEveryPodIsLocatedWhereItWasMade(t *testing.T) {
	for _, kind := range build.Kinds() {
		w := build.New(kind).Groups(2).Pods(3).Set("spec.completionMode", `"Indexed"`).Set("spec.jobTemplate.spec.completionMode", `"Indexed"`).Workload()
		for at := range w.Positions() {
			pod := w.Pod(at)
			member, found := w.Kind.Locate(pod)
			if !found || member.Workload != "train" || w.RoleOf(member) != at.Role || member.Replica != at.Replica || member.Index != at.Index {
				t.Errorf("%s: the pod at %s/%d/%d is located at %+v", kind, at.Role.Name, at.Replica, at.Index, member)
			}
			if host := w.Kind.Hostname(member, member.Role, member.Replica, member.Index); host != pod.Spec.Hostname && host != pod.Name {
				t.Errorf("%s: the host name %q is not that of pod %q (%q)", kind, host, pod.Name, pod.Spec.Hostname)
			}
		}
		if _, found := w.Kind.Locate(&corev1.Pod{}); found {
			t.Errorf("%s claims a bare pod", kind)
		}
	}
}

func TestPeakLeavesOutWhatHasCompleted(t *testing.T) {
	after := func(name, status string) string {
		return fmt.Sprintf(`"dependsOn":[{"name":%q,"status":%q}]`, name, status)
	}
	for list, want := range map[string]int64{
		`[{"name":"a","replicas":5},{"name":"b","replicas":3,` + after("a", "Ready") + `}]`:                                                          8,
		`[{"name":"a","replicas":5},{"name":"b","replicas":3,` + after("a", "Complete") + `}]`:                                                       5,
		`[{"name":"a","replicas":5},{"name":"b","replicas":3,` + after("a", "Complete") + `},{"name":"c","replicas":4,` + after("b", "Ready") + `}]`: 7,
		`[{"name":"a","replicas":5},{"name":"b","replicas":3,` + after("a", "Complete") + `},{"name":"c","replicas":4}]`:                             9,
	} {
		if got := jobs(list).Workload().PeakPods(); got.Cmp(big.NewInt(want)) != 0 {
			t.Errorf("%s: got %s, want %d", list, got, want)
		}
	}
}

func TestRequestsAreWhatTheSchedulerCharges(t *testing.T) {
	w := build.New("Job").Request("cpu", "1").Limit("cpu", "2").Limit("nvidia.com/gpu", "8").Set("spec.template.spec.initContainers",
		`[{"name":"side","restartPolicy":"Always","resources":{"limits":{"cpu":"1"}}},{"name":"init","resources":{"requests":{"memory":"1Gi"}}}]`).Workload()
	want := `{"cpu":"2","memory":"1Gi","nvidia.com/gpu":"8"}`
	if diff := cmp.Diff(want, string(jsondoc.Marshal(podspec.Requests(&w.Roles[0].Template.Spec)))); diff != "" {
		t.Error(diff)
	}
}

func TestAGeneratedNameCounts(t *testing.T) {
	for prefix, want := range map[string]int{"train-": 11, strings.Repeat("a", 100): 63} {
		if got := build.New("Job").Name("").Set("metadata.generateName", `"`+prefix+`"`).Workload().Name(); len(got) != want {
			t.Errorf("got %q, want %d characters", got, want)
		}
	}
}

// places lists the path of every value in a manifest.
func places(value gjson.Result, prefix []string) (paths [][]string) {
	if !value.IsObject() && !value.IsArray() {
		return nil
	}
	value.ForEach(func(key, child gjson.Result) bool {
		if value.IsArray() {
			key = child.Get("name")
		}
		path := slices.Concat(prefix, []string{key.Str})
		paths = append(append(paths, path), places(child, path)...)
		return true
	})
	return paths
}

// admits runs all that reads the model. Whatever decodes must come out as JSON again.
func admits(t interface{ Fatalf(string, ...any) }, kind *workload.Kind, manifest []byte) {
	written, err := kind.Decode(manifest)
	if err != nil {
		return
	}
	outcome, err := admission.Admitter{Catalog: admission.Builtin(), Policies: fullPolicy}.Offline(written)
	if err != nil || !gjson.ValidBytes(outcome.Workload.JSON()) {
		t.Fatalf("%s decodes, and is defaulted to %s: %v", manifest, outcome.Workload.JSON(), err)
	}
}

var fullPolicy = build.Policies(`{gang: {backend: volcano}, queue: {name: q}, job: {backoffLimit: 0}, limits: {maxPods: 3, maxResources: {cpu: 1}},
  pod: {labels: {a: b}, volumes: [{name: v, emptyDir: {}}]}, container: {requestsEqualLimits: true, volumeMounts: [{name: v, mountPath: /v}]}}`)

func TestNoInputPanicsAnAdapter(t *testing.T) {
	values := []string{"null", "{}", "[]", "[null]", "[{}]", "0", "-1", "2147483647", `""`, `"a/b~"`}
	rapid.Check(t, func(t *rapid.T) {
		b := build.AnyWorkload(t).Annotate("muster.dev/start", "leader-ready")
		document := jsondoc.New(b.JSON())
		for _, path := range rapid.SliceOfN(rapid.SampledFrom(places(gjson.ParseBytes(b.JSON()), nil)), 1, 3).Draw(t, "places") {
			document.Set(path, []byte(rapid.SampledFrom(values).Draw(t, "value")))
		}
		admits(t, b.Kind(), document.Bytes())
	})
}

func FuzzAdapters(f *testing.F) {
	for i, kind := range build.Kinds() {
		f.Add(uint8(i), build.New(kind).TPU("tpu-v6e-slice", "2x4", 4).Annotate("muster.dev/framework", "jax").JSON())
		f.Add(uint8(i), []byte(`{"spec":null}`))
	}
	for _, m := range sample.Others() {
		f.Add(uint8(slices.Index(kinds.Builtin().All(), m.Kind)), m.JSON())
	}
	f.Fuzz(func(t *testing.T, kind uint8, manifest []byte) {
		admits(t, kinds.Builtin().All()[int(kind)%len(kinds.Builtin().All())], manifest)
	})
}
