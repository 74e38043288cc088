package admission_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

const (
	withGangs = "gang: {backend: scheduler-plugins}"
	queueAt   = `metadata.labels.kueue\.x-k8s\.io/queue-name`
)

func autoscaled(m sample.Manifest, least, now, most int) sample.Manifest {
	return m.With("$cluster.enableInTreeAutoscaling", "true").
		With("$role.minReplicas", fmt.Sprint(least)).With("$role.replicas", fmt.Sprint(now)).With("$role.maxReplicas", fmt.Sprint(most))
}

func admitRay(t testing.TB, m sample.Manifest, policies ...string) (admission.Admitter, admission.Outcome) {
	t.Helper()
	a := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(policies...)}
	outcome, err := a.Offline(ruletest.Decode(t, m))
	if err != nil {
		t.Fatal(err)
	}
	return a, outcome
}

// updateRay returns what is stored after an update, and what is said of it.
func updateRay(t testing.TB, a admission.Admitter, old *workload.Workload, sent []byte) (*workload.Workload, []validation.Finding) {
	t.Helper()
	w, err := old.Kind.Decode(sent)
	if err == nil {
		w, err = old.Kind.Decode(a.Update(defaulting.Request{Workload: w}, old).Result.Object())
	}
	if err != nil {
		t.Fatal(err)
	}
	return w, a.Validate(validation.Input{Workload: w, Old: old})
}

func findingsAt(findings []validation.Finding) (places []string) {
	for _, f := range findings {
		places = append(places, f.Rule+" "+f.Field)
	}
	return places
}

func TestARayGangIsTheHeadAndTheWorkersThatMustBeThere(t *testing.T) {
	for _, m := range sample.Ray() {
		for name, test := range map[string]struct {
			workload sample.Manifest
			want     []int64
		}{
			"fixed":             {m.With("$role.replicas", "4"), []int64{5}},
			"clamped":           {m.With("$role.replicas", "9").With("$role.maxReplicas", "4"), []int64{5}},
			"autoscaled":        {autoscaled(m, 2, 4, 8), []int64{3}},
			"slices":            {autoscaled(m, 2, 3, 8).With("$role.numOfHosts", "4"), []int64{9}},
			"a suspended group": {m.With("$role.suspend", "true"), []int64{1}},
			"the operator's":    {m.With("metadata.labels[ray.io/gang-scheduling-enabled]", `"true"`), nil},
		} {
			a, outcome := admitRay(t, test.workload, withGangs)
			var sizes []int64
			for _, g := range a.Predict(outcome.Workload).Gangs() {
				if g.Plan != nil {
					sizes = append(sizes, g.Size())
				}
			}
			if !slices.Equal(sizes, test.want) {
				t.Errorf("%s, %s: got gangs of %v, want %v", m, name, sizes, test.want)
			}
		}
	}
}

func TestLimitsJudgeAllThatTheAutoscalerMayAdd(t *testing.T) {
	for _, m := range sample.Ray() {
		m = m.With("$main.resources.limits[nvidia.com/gpu]", "2").With("$role.numOfHosts", "2").With("spec.shutdownAfterJobFinishes", "true")
		for most, want := range map[int][]string{4: nil, 5: {"limit-resources " + m.Path("$role.maxReplicas")}} {
			_, outcome := admitRay(t, autoscaled(m, 0, 0, most), "limits: {maxResources: {nvidia.com/gpu: 16}}")
			if diff := cmp.Diff(want, findingsAt(outcome.Findings)); diff != "" {
				t.Errorf("%s with at most %d: %s", m, most, diff)
			}
		}
	}
}

func TestTheAutoscalersUpdatePassesWhereAUsersDoesNot(t *testing.T) {
	for enabled, want := range map[string]int{"true": 0, "false": 1} {
		idle := autoscaled(sample.RayCluster, 0, 0, 4).With("spec.enableInTreeAutoscaling", enabled).With("$main.image", "")
		a, outcome := admitRay(t, idle, withGangs)
		if _, findings := updateRay(t, a, outcome.Workload, idle.With("$role.replicas", "2").JSON()); len(findings) != want {
			t.Errorf("with autoscaling %s: got %v", enabled, findings)
		}
	}
}

// KubeRay starts a second cluster for a RayService if anything but the counts has changed.
func TestScalingAndNewPoliciesChangeNoRayTemplate(t *testing.T) {
	const second = "$cluster.workerGroupSpecs[1]"
	templates := func(w *workload.Workload) (all []corev1.PodTemplateSpec) {
		for _, role := range w.Roles {
			all = append(all, *role.Template)
		}
		return all
	}
	rapid.Check(t, func(r *rapid.T) {
		m := rapid.SampledFrom(sample.Ray()).Draw(r, "kind").Copy("$role", second).With(second+".groupName", "more").
			With("$cluster.enableInTreeAutoscaling", fmt.Sprint(rapid.Bool().Draw(r, "autoscaling"))).
			With("metadata.annotations[muster.dev/same-topology]", rapid.SampledFrom([]string{"", "zone"}).Draw(r, "topology"))
		if rapid.Bool().Draw(r, "slices") {
			m = sample.OnTPUs(m, "tpu-v6e-slice", "4x4", "4").With("$role.numOfHosts", "4")
		}
		scaled := func() sample.Manifest {
			count := func() string { return fmt.Sprint(rapid.IntRange(0, 3).Draw(r, "count")) }
			return m.With("$role.replicas", count()).With("$role.minReplicas", count()).With(second+".replicas", count())
		}
		var policies []string
		for _, policy := range build.AnyPolicies(r) {
			policies = append(policies, string(jsondoc.Marshal(policy.Spec)))
		}
		_, outcome := admitRay(t, scaled(), policies...)
		later := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies("pod: {labels: {new: one}}")}
		updated, _ := updateRay(t, later, outcome.Workload, scaled().JSON())
		if diff := cmp.Diff(templates(outcome.Workload), templates(updated)); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestEachReplicaOfAGroupIsOneTPUSlice(t *testing.T) {
	for _, m := range sample.Ray() {
		m = sample.OnTPUs(m, "tpu-v6e-slice", "4x4", "4").With("$role.replicas", "2")
		if _, outcome := admitRay(t, m.With("$role.replicas", "4")); !slices.Contains(findingsAt(outcome.Findings), "tpu-hosts "+m.Path("$role.numOfHosts")) {
			t.Errorf("%s: four replicas of one host got %v", m, outcome.Findings)
		}
		a, outcome := admitRay(t, m.With("$role.numOfHosts", "4"))
		predicted, role := a.Predict(outcome.Workload), outcome.Workload.Role("work")
		first, _ := predicted.TracedPodAt(role.First())
		last, _ := predicted.TracedPodAt(role.Last())
		main := &last.Spec.Containers[0]
		if hosts := strings.Split(podspec.Literal(main, "TPU_WORKER_HOSTNAMES"), ","); len(hosts) != 4 || hosts[3] != last.Spec.Hostname+"."+last.Spec.Subdomain ||
			podspec.Literal(main, "TPU_WORKER_ID") != "3" || podspec.Sets(main, "MEGASCALE_NUM_SLICES") || first.Labels[api.LabelSlice] == last.Labels[api.LabelSlice] {
			t.Errorf("%s: the last pod has %v and %v", m, last.Labels, main.Env)
		}
	}
}

func TestARayJobGetsAQueueOnlyIfKueueWouldTakeIt(t *testing.T) {
	job := sample.RayJob
	for name, test := range map[string]struct {
		workload sample.Manifest
		queued   bool
	}{
		"plain":                {job, true},
		"that keeps a cluster": {job.With("spec.shutdownAfterJobFinishes", "false"), false},
		"with deletion rules":  {job.With("spec.deletionStrategy.deletionRules", "[{policy: DeleteSelf, condition: {jobStatus: FAILED}}]"), false},
		"that autoscales":      {autoscaled(job, 1, 1, 2), false},
		"elastic":              {autoscaled(job, 1, 1, 2).With("metadata.annotations[kueue.x-k8s.io/elastic-job]", `"true"`), true},
		"on another's cluster": {job.With("spec.rayClusterSpec", "").With("spec.clusterSelector", "{ray.io/cluster: a}"), false},
	} {
		_, outcome := admitRay(t, test.workload, "queue: {name: research}")
		stored := gjson.ParseBytes(outcome.Workload.JSON())
		if stored.Get(queueAt).Exists() != test.queued || stored.Get("spec.shutdownAfterJobFinishes").Bool() != test.queued || (len(outcome.Findings) == 0) != test.queued {
			t.Errorf("%s: got %v for %s", name, outcome.Findings, stored)
		}
	}
}

func TestAUsersFalseOutlivesAClientThatDropsIt(t *testing.T) {
	a, outcome := admitRay(t, sample.RayJob.With("spec.shutdownAfterJobFinishes", "false"), "{queue: {name: research}, job: {activeDeadlineSeconds: 60}}")
	w := outcome.Workload
	for range 2 {
		w, _ = updateRay(t, a, w, jsondoc.Marshal(w.Object))
		if stored := gjson.ParseBytes(w.JSON()); stored.Get("spec.shutdownAfterJobFinishes").Bool() || stored.Get(queueAt).Exists() {
			t.Fatal("it became", stored)
		}
	}
}

func TestTheSubmitterGetsDefaultsAndNoGang(t *testing.T) {
	job := sample.RayJob.With("metadata.annotations[muster.dev/same-topology]", "zone")
	a, outcome := admitRay(t, job, "{"+withGangs+", pod: {imagePullSecrets: [{name: registry}]}, container: {imagePullPolicy: Always}}")
	pod := a.Predict(outcome.Workload).FinalPod(outcome.Workload.Role("submitter"))
	if len(pod.Spec.ImagePullSecrets) != 1 || pod.Spec.SchedulerName != "" || pod.Spec.Affinity != nil || pod.Labels[api.LabelPodGroup] != "" {
		t.Errorf("got %v and %+v", pod.Labels, pod.Spec)
	}
	// Kueue writes a flavor's labels into the template, and the operator sends back all that it has read.
	const template = "spec.submitterPodTemplate"
	edited := jsondoc.New(jsondoc.Marshal(outcome.Workload.Object))
	edited.Set(strings.Split(template+".spec.nodeSelector.pool", "."), []byte(`"a"`))
	if w, _ := updateRay(t, a, outcome.Workload, edited.Bytes()); !jsondoc.Equal(w.JSON(), edited.Bytes()) {
		t.Errorf("an edit of\n%s\nbecame\n%s", edited.Bytes(), w.JSON())
	}
	if w, _ := updateRay(t, a, outcome.Workload, job.With("$cluster.headGroupSpec.template.spec.containers[0].image", "new").JSON()); w.Role("submitter").Template.Spec.Containers[0].Image != "new" {
		t.Errorf("the image does not follow the head's in %s", w.JSON())
	}
	edited = jsondoc.New(outcome.Workload.JSON())
	edited.Set([]string{"spec", "submissionMode"}, []byte(`"SidecarMode"`))
	if w, findings := updateRay(t, a, outcome.Workload, edited.Bytes()); gjson.GetBytes(w.JSON(), template).Exists() || len(findings) > 0 {
		t.Errorf("got %v for %s", findings, w.JSON())
	}
}

func TestRulesReadRaysPodsAsTheOperatorMakesThem(t *testing.T) {
	for _, m := range sample.Ray() {
		gpu := m.With("$main.resources.limits[nvidia.com/gpu]", "1")
		for want, workload := range map[string]sample.Manifest{
			"launcher-processes $main.command": gpu.With("$main.command", "[torchrun, --standalone, --nproc-per-node=8, warm.py]"),
			"variable-undefined $main.args":    m.With("$main.args", `["python warm.py --at=$(RAY_ADDRESS_)"]`),
			"host-dns $pod.dnsPolicy":          m.With("$pod.hostNetwork", "true"),
			"":                                 m.With("$main.command", `["pip install torch; echo $HOME $(RAY_ADDRESS)"]`),
			"annotation-no-effect metadata.annotations[muster.dev/framework]": m.With("metadata.annotations[muster.dev/framework]", "torch"),
		} {
			if _, outcome := admitRay(t, workload); strings.Join(findingsAt(outcome.Findings), ", ") != m.Path(want) {
				t.Errorf("%s: want %q, got %v", m, want, outcome.Findings)
			}
		}
	}
}
