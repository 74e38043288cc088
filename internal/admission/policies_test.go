package admission_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
)

func TestAStoredPolicyLosesOnlyWhatThisReleaseCannotUse(t *testing.T) {
	for name, test := range map[string]struct {
		// kept is empty where the whole policy is left out.
		stored, kept string
		lost         []string
	}{
		"a rule":     {"rules: {newer: error, pod-fit: error}", "rules: {pod-fit: error}", []string{"spec.rules[newer]"}},
		"a severity": {"rules: {pod-fit: info}", "rules: {}", []string{"spec.rules[pod-fit]"}},
		"kinds":      {"match: {kinds: [LaterJob, Job, NextJob]}", "match: {kinds: [Job]}", []string{"spec.match.kinds[0]", "spec.match.kinds[2]"}},
		"a back end, with its scheduler": {
			"gang: {backend: newer, schedulerName: newer, timeoutSeconds: 5}", "gang: {timeoutSeconds: 5}", []string{"spec.gang.backend", "spec.gang.schedulerName"},
		},
		"a provider, with its queue": {"queue: {provider: newer, name: q}", "queue: {}", []string{"spec.queue.provider", "spec.queue.name"}},
		"fields":                     {"newer: {a: b}, job: {newer: 1, backoffLimit: 1}", "job: {backoffLimit: 1}", []string{"spec.job.newer", "spec.newer"}},
		"a volume that would become an emptyDir": {
			"pod: {volumes: [{name: a, newer: {}}, {name: b, emptyDir: {}}]}", "pod: {volumes: [{name: b, emptyDir: {}}]}", []string{"spec.pod.volumes[0].newer"},
		},
		"nothing for a default that only a new policy is refused for": {
			"container: {resources: {limits: {limits.example.com/gpu: 1}}}", "container: {resources: {limits: {limits.example.com/gpu: 1}}}", nil,
		},
		"all, rather than match every kind": {stored: "match: {kinds: [LaterJob, NextJob]}"},
		"all, rather than match more":       {stored: "match: {newerSelector: {}}"},
		"all, rather than enforce":          {stored: "mode: Shadow"},
	} {
		t.Run(name, func(t *testing.T) {
			const limits = "{limits: {maxPods: 8}, "
			data, err := yaml.YAMLToJSON([]byte("{metadata: {name: p}, status: {newer: 1}, spec: " + limits + test.stored + "}}"))
			if err != nil {
				t.Fatal(err)
			}
			p, err := admission.Builtin().LoadPolicy(data)
			if (err != nil) != (test.kept == "") {
				t.Fatalf("got %+v and the error %v", p.WorkloadPolicy, err)
			} else if err != nil {
				return
			}
			var lost []string
			for _, entry := range p.Lost {
				lost = append(lost, entry.Field)
			}
			if diff := cmp.Diff(build.Policy("p", limits+test.kept+"}").Spec, p.Spec) + cmp.Diff(test.lost, lost); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAPolicyThatCannotWorkIsRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"{job: {activeDeadlineSeconds: 61}, limits: {maxActiveDeadlineSeconds: 60}}": "spec.job.activeDeadlineSeconds",
		"{job: {activeDeadlineSeconds: 60}, limits: {maxActiveDeadlineSeconds: 60}}": "",
		"{queue: {name: a}, limits: {allowedQueues: [b]}}":                           "spec.queue.name",
		"{queue: {name: a}, limits: {allowedQueues: [a, b]}}":                        "",

		"{container: {resources: {limits: {cpu: 3}}}, limits: {maxResources: {cpu: 2}}}":                     "spec.container.resources.limits[cpu]",
		"{container: {resources: {limits: {cpu: 3}, requests: {cpu: 2}}}, limits: {maxResources: {cpu: 2}}}": "",

		"limits: {maxResources: {limits.nvidia.com/gpu: 8}}":                             "spec.limits.maxResources[limits.nvidia.com/gpu]",
		"limits: {maxResources: {count/pods: 8}}":                                        "spec.limits.maxResources[count/pods]",
		"limits: {maxResources: {fast.storageclass.storage.k8s.io/requests.storage: 8}}": "spec.limits.maxResources[fast.storageclass.storage.k8s.io/requests.storage]",
		"limits: {maxResources: {gpu.deviceclass.resource.k8s.io/devices: 8}}":           "",
	} {
		errs := admission.Builtin().CheckPolicy(build.Policy("p", spec))
		if want == "" && len(errs) > 0 || want != "" && (len(errs) != 1 || errs[0].Field != want) {
			t.Errorf("%s: got %v, want an error at %q", spec, errs, want)
		}
	}
}

func TestAPolicyThatAnotherDefeatsIsWarnedOf(t *testing.T) {
	const (
		vision = "match: {namespaceSelector: {matchLabels: {team: vision}}}, "
		speech = "match: {namespaceSelector: {matchLabels: {team: speech}}}, "
		others = "match: {namespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [vision]}]}}, "
		gpu    = "match: {namespaceSelector: {matchLabels: {tier: gpu}}}, "
		low    = "limits: {maxPods: 4}"
		high   = "limits: {maxPods: 8}"
	)
	for name, test := range map[string]struct {
		stored    []string
		added, at string
	}{
		"a higher limit within a lower one":     {[]string{low}, vision + high, "spec.limits.maxPods"},
		"the lower one comes second":            {[]string{vision + high}, low, "spec.limits"},
		"a lower limit within a higher one":     {[]string{high}, vision + low, ""},
		"the lower one leaves the team out":     {[]string{others + low}, "priority: 1, " + vision + high, ""},
		"the lower one is another team's":       {[]string{speech + low}, "priority: 1, " + vision + high, ""},
		"the lower one is for another kind":     {[]string{"match: {kinds: [Job]}, " + low}, "priority: 1, match: {kinds: [JobSet]}, " + high, ""},
		"the lower one is only tried out":       {[]string{"mode: Audit, " + low}, vision + high, ""},
		"they may meet":                         {[]string{gpu + low}, vision + high, ""},
		"they may meet, and one is to prevail":  {[]string{gpu + low}, "priority: 1, " + vision + high, "spec.limits.maxPods"},
		"more of a resource":                    {[]string{"limits: {maxResources: {cpu: 1}}"}, vision + "limits: {maxResources: {cpu: 2, memory: 1}}", "spec.limits.maxResources[cpu]"},
		"another queue":                         {[]string{"limits: {allowedQueues: [a]}"}, vision + "limits: {allowedQueues: [a, b]}", "spec.limits.allowedQueues"},
		"a default past the other's limit":      {[]string{"limits: {allowedQueues: [a]}"}, "queue: {name: b}", "spec.queue.name"},
		"a default that the other shadows":      {[]string{"queue: {name: a}, limits: {allowedQueues: [a]}"}, "queue: {name: b}", ""},
		"a default that a third policy shadows": {[]string{vision + "queue: {name: a}", vision + "limits: {allowedQueues: [a]}"}, "queue: {name: b}", ""},
	} {
		var stored, got []string
		for _, spec := range test.stored {
			stored = append(stored, "{"+spec+"}")
		}
		for _, f := range (admission.Admitter{Policies: build.Policies(stored...)}).PolicyWarnings(build.Policy("p", "{"+test.added+"}")) {
			got = append(got, f.Field)
		}
		if test.at == "" && len(got) > 0 || test.at != "" && !slices.Equal(got, []string{test.at}) {
			t.Errorf("%s: got warnings at %q, want %q", name, got, test.at)
		}
	}
}

func TestAPolicyThatStartsToMatchAppliesInFull(t *testing.T) {
	for _, kind := range build.Kinds() {
		plain := build.New(kind).Pods(4).Annotate("muster.dev/gang", "yes")
		accelerated := plain.Limit("example.com/gpu", "1")
		admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(
			`rules: {annotation: "off"}`,
			"{priority: 1, match: {usesAccelerators: true}, rules: {annotation: error}, limits: {maxPods: 2, requiredLabels: [team], requireQueue: true}}")}
		update := func(old build.Builder) []string {
			return refusals(admitter.Validate(validation.Input{Workload: accelerated.Workload(), Old: old.Workload()}))
		}
		if got, want := update(plain), []string{"annotation", "limit-labels", "limit-pods", "limit-queue"}; !slices.Equal(got, want) {
			t.Errorf("%s: adding accelerators is refused by %q, want %q", kind, got, want)
		}
		if got := update(accelerated); len(got) > 0 {
			t.Errorf("%s: what matched before is refused by %q", kind, got)
		}
	}
}

// refusals returns the rule of each error.
func refusals(findings []validation.Finding) (rules []string) {
	for _, f := range findings {
		if f.Severity == validation.Error {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}
