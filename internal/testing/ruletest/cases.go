package ruletest

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload/kinds"
)

// Case is a workload in a namespace, and what one rule says of it.
type Case struct {
	Of build.Builder
	// In holds the facts and the policies.
	In admission.Admitter
	// Says is a part of the rule's findings, with their fields. Empty means that there are none.
	Says string
}

// RunCases takes each workload through defaulting, and then through one of some rules.
func RunCases(t *testing.T, rules []validation.Rule, id string, cases map[string]Case) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			c.In.Catalog = admission.Catalog{Kinds: kinds.Builtin(), Rules: validation.RuleSet{*validation.RuleSet(rules).Named(id)}}
			outcome, err := c.In.Offline(c.Of.Set("metadata.namespace", `"lab"`).Workload())
			if err != nil {
				t.Fatal(err)
			}
			var lines []string
			for _, finding := range outcome.Findings {
				lines = append(lines, finding.String()+"\n")
			}
			if said := strings.Join(lines, ""); !strings.Contains(said, c.Says) || c.Says == "" && said != "" {
				t.Errorf("want %q, got %q", c.Says, said)
			}
		})
	}
}

// WithPod decodes YAML entries over every pod spec.
func WithPod(b build.Builder, entries string) build.Builder {
	return b.Template(func(t *corev1.PodTemplateSpec) { decodeOver(&t.Spec, entries) })
}

// WithMain decodes them over every first container.
func WithMain(b build.Builder, entries string) build.Builder {
	return b.Container(func(c *corev1.Container) { decodeOver(c, entries) })
}

func decodeOver[T any](into *T, entries string) {
	utilruntime.Must(yaml.UnmarshalStrict([]byte("---\n{"+entries+"}"), into))
}
