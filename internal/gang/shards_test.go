package gang_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

const plainPod = "spec: {containers: [{name: main}]}"

func replicatedJob(name string, replicas, parallelism, completions int, pod, more string) string {
	return fmt.Sprintf("{name: %s, replicas: %d, template: {spec: {parallelism: %d, completions: %d, template: {%s}}}, %s}",
		name, replicas, parallelism, completions, pod, more)
}

func trials(pod string) string { return replicatedJob("my-trial", 4, 1, 1, pod, "") }

func running(command string) string {
	return trials(fmt.Sprintf("spec: {containers: [{name: main, args: [%q]}]}", command))
}

func jobSet(t *testing.T, annotations, more string, jobs ...string) (*workload.Workload, intent.Intent) {
	t.Helper()
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{metadata: {name: set, annotations: {%s}}, spec: {replicatedJobs: [%s], %s}}", annotations, strings.Join(jobs, ", "), more))
	if err != nil {
		t.Fatal(err)
	}
	w, err := build.New("JobSet").Kind().Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	in, _ := intent.Parse(w)
	return w, in
}

func TestWhichJobsOfAJobSetAreAGang(t *testing.T) {
	const slice = `spec: {nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: %s},
		containers: [{name: main, resources: {limits: {google.com/tpu: 4}}}]}`
	sweep, waves, driver := trials(plainPod), replicatedJob("waves", 1, 2, 8, plainPod, ""), replicatedJob("driver", 1, 1, 1, plainPod, "")
	after := func(status string) string {
		return replicatedJob("my-trial", 4, 1, 1, plainPod, "dependsOn: [{name: driver, status: "+status+"}]")
	}
	const all = "my-trial"
	for name, test := range map[string]struct {
		annotations, spec string
		jobs              []string
		want              string
	}{
		"a sweep":                  {jobs: []string{sweep}},
		"a sweep after a step":     {jobs: []string{driver, after("Complete")}, want: "driver"},
		"a sweep beside waves":     {jobs: []string{sweep, waves}},
		"a sweep with a directory": {jobs: []string{running("--out=/runs/set-my-trial-$(INDEX) --date=2030-01-01 --model=gpt-2-0")}},
		"waves":                    {jobs: []string{waves}},
		"waves beside a driver":    {jobs: []string{driver, waves}, want: "driver"},
		"waves that ask":           {annotations: `muster.dev/gang: "true"`, jobs: []string{waves}, want: "waves"},
		"waves on a slice":         {jobs: []string{replicatedJob("waves", 1, 2, 4, fmt.Sprintf(slice, "2x4"), "")}, want: "waves"},
		"Jobs of two pods":         {jobs: []string{replicatedJob(all, 4, 2, 2, plainPod, "")}, want: all},
		"workers beside a driver":  {jobs: []string{driver, sweep}, want: "driver " + all},
		"workers of a driver":      {jobs: []string{driver, after("Ready")}, want: "driver " + all},
		"a minimum":                {annotations: `muster.dev/min-available: "2"`, jobs: []string{sweep}, want: all},
		"a framework":              {annotations: "muster.dev/framework: torch", jobs: []string{sweep}, want: all},
		"Muster's topology":        {annotations: "muster.dev/same-topology: rack", jobs: []string{sweep}, want: all},
		"JobSet's topology":        {annotations: "alpha.jobset.sigs.k8s.io/exclusive-topology: rack", jobs: []string{sweep}, want: all},
		"Kueue's topology":         {jobs: []string{trials("metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}, " + plainPod)}, want: all},
		"a coordinator":            {spec: "coordinator: {replicatedJob: my-trial}", jobs: []string{sweep}, want: all},
		"TPU slices":               {jobs: []string{trials(fmt.Sprintf(slice, "2x2"))}, want: all},
		"a peer in a variable":     {jobs: []string{trials("spec: {containers: [{name: main, env: [{name: HEAD, value: set-my-trial-0-0.set}]}]}")}, want: all},
		"a peer in a loop":         {jobs: []string{running("for i in 0 1; do ping $SET-my-trial-${i}-0.$SET; done")}, want: all},
		"a peer of variables":      {jobs: []string{running("--head=$(SET)-$(JOB)-0-0.$(SET):80")}, want: all},
	} {
		t.Run(name, func(t *testing.T) {
			w, in := jobSet(t, test.annotations, test.spec, test.jobs...)
			shared := gang.Plan(w, in, &v1alpha1.Defaults{Gang: v1alpha1.GangDefaults{Backend: "scheduler-plugins"}})
			var got []string
			for _, role := range w.Roles {
				if gang.PlanRole(shared, w, in, role, false) != nil {
					got = append(got, role.Name)
				}
			}
			if diff := cmp.Diff(test.want, strings.Join(got, " ")); diff != "" {
				t.Errorf("in a gang (-want +got):\n%s", diff)
			}
		})
	}
}

func TestShardsAreQueuedApartFromTheGangBesideThem(t *testing.T) {
	w, in := jobSet(t, "muster.dev/queue: research", "", replicatedJob("servers", 1, 3, 3, plainPod, ""), replicatedJob("waves", 1, 2, 8, plainPod, ""))
	shared := gang.Plan(w, in, &v1alpha1.Defaults{Gang: v1alpha1.GangDefaults{Backend: "volcano"}})
	servers, waves := gang.PlanRole(shared, w, in, w.Roles[0], false), gang.PlanRole(shared, w, in, w.Roles[1], false)
	if waves.Queue != "research" || waves.Stage == servers.Stage || !slices.Equal([]int32{servers.MinAvailable, waves.MinAvailable}, []int32{0, 1}) {
		t.Errorf("the servers have %+v, and the waves %+v", servers, waves)
	}
}
