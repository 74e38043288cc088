// Package ruletest tests a rule by a fault and its nearest neighbour that passes.
package ruletest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules/spec"
	"github.com/muster-dev/muster/validation/rules/tpu"
	"github.com/muster-dev/muster/workload"
)

// Pair is a fault beside its nearest neighbour that passes: two values of one field.
type Pair struct {
	Name      string
	Of        sample.Manifest
	Field     string
	Bad, Good string
	// At is where the fault is reported, if not at the field.
	At string
	// Says is a part of the message.
	Says string
}

// ForKinds repeats a pair for several kinds.
func ForKinds(kinds []sample.Manifest, p Pair) (pairs []Pair) {
	for _, p.Of = range kinds {
		pairs = append(pairs, p)
	}
	return pairs
}

// Run wants each fault reported once, by the given rule alone, and nothing said of its neighbour.
func Run(t *testing.T, rule string, lists ...[]Pair) {
	t.Helper()
	const longestWarning = 125
	for _, p := range slices.Concat(lists...) {
		t.Run(p.Of.String()+"/"+p.Name, func(t *testing.T) {
			found := Findings(t, p.Of.With(p.Field, p.Bad))
			at := p.Of.Path(cmp.Or(p.At, p.Field))
			if len(found) != 1 || found[0].Rule != rule || found[0].Field != at || !strings.Contains(found[0].Message, p.Says) {
				t.Fatalf("with %s: want only %s at %s, saying %q; got %q", p.Bad, rule, at, p.Says, found)
			}
			if found[0].Severity == v1alpha1.SeverityWarning && len(found[0].Message) > longestWarning {
				t.Errorf("the warning has %d characters: %s", len(found[0].Message), found[0].Message)
			}
			t.Log(found[0])
			WantNoFinding(t, p.Of.With(p.Field, p.Good))
		})
	}
}

// WantNoFinding fails if any rule about specs or TPUs has something to say.
func WantNoFinding(t *testing.T, m sample.Manifest) {
	t.Helper()
	if found := Findings(t, m); len(found) > 0 {
		t.Errorf("want no finding, got %q for %s", found, m.JSON())
	}
}

// Findings returns what the rules about specs and TPUs say of a file.
func Findings(t *testing.T, m sample.Manifest) []validation.Finding {
	t.Helper()
	return Rules().Check(validation.Input{Workload: Decode(t, m)})
}

// Rules returns those that judge a workload before Muster has added anything.
func Rules() validation.RuleSet {
	return validation.NewRuleSet(spec.Rules(), tpu.Rules())
}

// Decode fails the test if the manifest does not decode.
func Decode(t testing.TB, m sample.Manifest) *workload.Workload {
	t.Helper()
	w, err := m.Kind.Decode(m.JSON())
	if err != nil {
		t.Fatal(err)
	}
	return w
}
