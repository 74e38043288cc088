package limits_test

import (
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules/limits"
	"github.com/muster-dev/muster/workload"
)

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

// under returns an admitter with one policy, called a, and some given objects.
func under(policy string, given ...string) admission.Admitter {
	a := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(policy)}
	a.Rules = validation.NewRuleSet(limits.Rules(), []validation.Rule{*a.Rules.Named(validation.RuleDefaultSkipped)})
	a.Given.Named = objects(given...)
	return a
}

func objects(entries ...string) (parsed []*unstructured.Unstructured) {
	for _, text := range entries {
		parsed = append(parsed, build.FromFlow[unstructured.Unstructured](text))
	}
	return parsed
}

func create(t *testing.T, a admission.Admitter, b build.Builder) admission.Outcome {
	t.Helper()
	outcome, err := a.Offline(b.Workload())
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// update replaces a stored workload with a manifest.
func update(t *testing.T, a admission.Admitter, old *workload.Workload, b build.Builder) admission.Outcome {
	t.Helper()
	w, err := b.Kind().Decode(defaulting.Update(defaulting.Request{Workload: b.Workload()}, old).Object())
	if err != nil {
		t.Fatal(err)
	}
	return admission.Outcome{Workload: w, Findings: a.Validate(validation.Input{Workload: w, Old: old})}
}

// want expects each of the mentions among a rule's findings or, without mentions, no finding of it.
func want(t *testing.T, what string, outcome admission.Outcome, rule string, mentions ...string) {
	t.Helper()
	var lines []string
	for _, finding := range outcome.Findings {
		if finding.Rule == rule {
			lines = append(lines, finding.String()+"\n")
		}
	}
	found := strings.Join(lines, "")
	if len(mentions) == 0 && found != "" {
		t.Errorf("%s: want nothing, got %s", what, found)
	}
	for _, mention := range mentions {
		if !strings.Contains(found, mention) {
			t.Errorf("%s: got %q, want %q in it", what, found, mention)
		}
	}
}

func eachKind(t *testing.T, test func(*testing.T, build.Builder)) {
	for _, kind := range build.Kinds() {
		t.Run(kind, func(t *testing.T) { test(t, build.New(kind)) })
	}
}

// withPods gives each template a scheduler, and metadata in YAML.
func withPods(b build.Builder, scheduler, metadata string) build.Builder {
	return b.Template(func(t *corev1.PodTemplateSpec) {
		t.ObjectMeta, t.Spec.SchedulerName = build.FromFlow[corev1.PodTemplateSpec]("metadata: {"+metadata+"}").ObjectMeta, scheduler
	})
}
