package admission_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// size is a child's pods, and the CPUs of each.
type size struct{ pods, cpus int }

func childOf(t rapid.TB, parent *workload.Workload, name string, s size) *workload.ChildObject {
	child, err := parent.Kind.Children[0].DecodeChild(fmt.Appendf(nil, `{"metadata":{"name":%q},"spec":{"replicas":%[2]d,"parallelism":%[2]d,
		"template":{"spec":{"containers":[{"name":"main","resources":{"requests":{"cpu":"%[3]d"}}}]}}}}`, name, s.pods, s.cpus))
	if err != nil {
		t.Fatal(err)
	}
	return child
}

func TestAnEditOfAChildIsRefusedJustWhenTheWorkloadWouldBeOver(t *testing.T) {
	const maxPods, maxCPUs = 9, 14
	limits := fmt.Sprintf("limits: {maxPods: %d, maxResources: {cpu: %d}}", maxPods, maxCPUs)
	// Each has two groups of two pods, or one of two, with a CPU each. Rest counts the pods that are in none of the children named.
	families := []struct {
		parent     build.Builder
		children   []string
		each, rest int
	}{
		{build.New("JobSet").Groups(2), []string{"train-worker-0", "train-worker-1"}, 2, 0},
		{build.New("LeaderWorkerSet").Groups(2), []string{"train-0", "train-1"}, 1, 2},
		{build.New("MPIJob"), []string{"train-launcher"}, 1, 1},
		{build.New("CronJob"), []string{"train-1"}, 2, 0},
	}
	rapid.Check(t, func(t *rapid.T) {
		family := families[rapid.IntRange(0, len(families)-1).Draw(t, "family")]
		policies := []string{limits, "{mode: Audit, limits: {maxPods: 1}}"}[:rapid.IntRange(1, 2).Draw(t, "policies")]
		admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(policies...)}
		parent := family.parent.Request("cpu", "1").Workload()
		sizes := slices.Repeat([]size{{family.each, 1}}, len(family.children))
		for range 6 {
			i, edited := rapid.IntRange(0, len(sizes)-1).Draw(t, "child"), slices.Clone(sizes)
			edited[i] = size{rapid.IntRange(family.each, 9).Draw(t, "pods"), rapid.IntRange(1, 3).Draw(t, "cpus")}
			edit := admission.ChildEdit{Parent: parent, Child: childOf(t, parent, family.children[i], edited[i]), Old: childOf(t, parent, family.children[i], sizes[i])}
			pods, cpus := family.rest, family.rest
			for j, s := range edited {
				pods, cpus = pods+s.pods, cpus+s.pods*s.cpus
				if sibling := childOf(t, parent, family.children[j], s); j != i && sibling.Outgrows(parent) {
					edit.Siblings = append(edit.Siblings, sibling)
				}
			}
			findings := admitter.ValidateChild(edit)
			refused := refuses(findings)
			if refused != (pods > maxPods || cpus > maxCPUs) {
				t.Fatalf("%v comes to %d pods and %d CPUs, and gets %v", edited, pods, cpus, findings)
			}
			if !refused {
				sizes = edited
			}
		}
	})
}

func TestAChildThatStaysInItsQueuePasses(t *testing.T) {
	children := map[string][]string{
		"JobSet": {"train-worker-0"}, "LeaderWorkerSet": {"train", "train-0"}, "MPIJob": {"train-launcher"}, "CronJob": {"train-1"},
	}
	for _, provider := range []string{"kueue", "volcano", "kai"} {
		spec := "{queue: {provider: kueue, name: small}, limits: {requireQueue: true, allowedQueues: [small]}}"
		if provider != "kueue" {
			spec = fmt.Sprintf("{gang: {backend: %s}, limits: {requireQueue: true, allowedQueues: [small]}}", provider)
		}
		admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(spec)}
		for kind, names := range children {
			outcome, err := admitter.Offline(build.New(kind).Annotate(api.AnnotationQueue, "small").Annotate(api.AnnotationGang, "true").Workload())
			if err != nil || refuses(outcome.Findings) {
				t.Fatalf("%s under %s: %v, %v", kind, provider, outcome.Findings, err)
			}
			for _, name := range names {
				if findings := admitter.ValidateChild(growth(t, outcome.Workload, name)); len(findings) > 0 {
					t.Errorf("%s of a %s under %s: %v", name, kind, provider, findings)
				}
			}
		}
	}
}

// growth returns the edit that gives one more pod to a child that has already got one more.
func growth(t *testing.T, parent *workload.Workload, name string) admission.ChildEdit {
	t.Helper()
	old := childOf(t, parent, name, size{1, 1})
	part := &old.Parts[0]
	place := parent.PlaceOf(old, *part)
	part.Template, part.Pods, old.Meta.Labels = place.Role.Template, place.Pods+1, parent.Run.Labels
	grown := *old
	grown.Parts = slices.Clone(old.Parts)
	grown.Parts[0].Pods++
	return admission.ChildEdit{Parent: parent, Child: &grown, Old: old}
}

func refuses(findings []validation.Finding) bool {
	return slices.ContainsFunc(findings, func(f validation.Finding) bool { return f.Severity == validation.Error })
}
