//go:build linux

package node

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// A neighbourhood is a good workload, and faulty ones that each differ from it in one thing.
type neighbourhood struct {
	name string
	good build.Builder
	// results are what the ranks of the good one print, in so many pods.
	results []string
	pods    int
	faults  []fault
}

type fault struct {
	name, rule string
	workload   build.Builder
	// suffers fails the test unless the run goes wrong as the rule says.
	suffers func(*testing.T, *job)
}

// confirm asks Muster for its verdicts, and then runs each workload without Muster.
func (n neighbourhood) confirm(t *testing.T) {
	t.Helper()
	t.Run(n.name, func(t *testing.T) {
		t.Parallel()
		expectWarnings(t, n.good)
		start(t, c.PlainNamespace(t), n.good).expectResults(t, n.results, n.pods)
		for _, f := range n.faults {
			t.Run(f.rule+" "+f.name, func(t *testing.T) {
				t.Parallel()
				expectWarnings(t, f.workload, f.rule)
				j := start(t, c.PlainNamespace(t), f.workload)
				f.suffers(t, j)
				if text := j.explain(t); j.is("Failed") && !strings.Contains(text, "["+f.rule+"]") {
					t.Errorf("explain does not name the rule:\n%s", text)
				}
			})
		}
	})
}

var ruleID = regexp.MustCompile(`\[([a-z-]+)\]$`)

func expectWarnings(t *testing.T, b build.Builder, rules ...string) {
	t.Helper()
	answer := c.Create(t, c.Namespace(t), b.String(), cluster.DryRun)
	answer.Must(t)
	var got []string
	for _, warning := range answer.Warnings {
		got = append(got, strings.Trim(ruleID.FindString(warning), "[]"))
	}
	if !slices.Equal(slices.Compact(got), rules) {
		t.Errorf("want warnings of %q, got %q", rules, answer.Warnings)
	}
}

func fails(words string) func(*testing.T, *job) {
	return func(t *testing.T, j *job) { j.expectFailure(t, words) }
}

// waitedInVain matches what PyTorch says then. Which pod is the first to say so, and ends the job, varies.
var waitedInVain = regexp.MustCompile(`waiting for clients|client socket has timed out|wait timeout after|RendezvousTimeoutError`)

func hangs(t *testing.T, j *job) {
	j.await(t, "the workload has ended", j.ended)
	if results, _ := j.results(); j.succeeded() || len(results) > 0 || !waitedInVain.MatchString(j.output()) {
		t.Fatalf("want the ranks to wait in vain, got the status %v:\n%s", j.Object["status"], j.output())
	}
}

// endsWithoutARunOf is for pods of which some get to work, and the others are left out.
func endsWithoutARunOf(pods int) func(*testing.T, *job) {
	return func(t *testing.T, j *job) {
		j.await(t, "the workload has ended", j.ended)
		if results, _ := j.results(); len(results) == 0 || len(results) >= pods {
			t.Fatalf("want some of the %d pods to get to work, and not all:\n%s", pods, j.output())
		}
	}
}

// runsApart is for a workload that succeeds, with each of its two pods as a run of its own.
func runsApart(t *testing.T, j *job) { j.expectResults(t, slices.Repeat(met(1), 2), 2) }

// met returns what testdata/rank.sh prints in one run.
func met(ranks int) (lines []string) {
	for rank := range ranks {
		lines = append(lines, fmt.Sprintf("rank %d of %d has met the others", rank, ranks))
	}
	return lines
}
