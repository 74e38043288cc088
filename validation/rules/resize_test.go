package rules_test

import (
	"slices"
	"testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload"
)

func TestAPausedJobResumesAtItsOldSize(t *testing.T) {
	for name, b := range map[string]build.Builder{
		"framework": build.New("Job").Pods(4).Annotate(api.AnnotationFramework, "torch"),
		"TPU":       build.New("Job").Pods(4).TPU("tpu-v6e-slice", "4x4", 4),
	} {
		t.Run(name, func(t *testing.T) {
			decode := func(result defaulting.Result) *workload.Workload {
				w, err := b.Kind().Decode(result.Object())
				if err != nil {
					t.Fatal(err)
				}
				return w
			}
			stored := decode(defaulting.Create(defaulting.Request{Workload: b.Workload()}, new(policy.Selection{}.Defaults())))
			for _, step := range []struct {
				parallelism string
				refused     bool
			}{{"2", true}, {"0", false}, {"2", true}, {"4", false}, {"2", true}} {
				request := defaulting.Request{Workload: b.Set("spec.parallelism", step.parallelism).Workload()}
				updated := decode(defaulting.Update(request, stored))
				found := rules.Builtin().Check(validation.Input{Workload: updated, Old: stored})
				if !step.refused {
					if stored = updated; len(found) > 0 {
						t.Fatalf("parallelism %s: got %q", step.parallelism, found)
					}
				} else if !slices.ContainsFunc(found, func(f validation.Finding) bool { return f.Rule == "resize" }) {
					t.Fatalf("parallelism %s: want a refusal, got %q", step.parallelism, found)
				}
			}
		})
	}
}
