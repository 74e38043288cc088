package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli/report"
)

func job(pods, cpus int) string {
	return fmt.Sprintf(`
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: %d
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "trainer:1", resources: {requests: {cpu: %d}}}]
`, pods, cpus)
}

func limit(pods int) string {
	return fmt.Sprintf(`
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: small}
spec:
  match: {namespaceSelector: {matchLabels: {e2e.test/policy: small}}}
  limits: {maxPods: %d}
`, pods)
}

func TestCheckAgainstTheCluster(t *testing.T) {
	t.Parallel()
	free, limited, plain := c.Namespace(t), c.Namespace(t), c.PlainNamespace(t)
	label(t, limited, "small")
	c.Apply(t, "", limit(2)).Must(t)
	raised := filepath.Join(t.TempDir(), "raised.yaml")
	must(t, os.WriteFile(raised, []byte(limit(3)), 0o644))

	for name, test := range map[string]struct {
		job    string
		args   []string
		code   int
		rule   string
		notice string
	}{
		"a pod that fits":                   {job: job(1, 1000), args: []string{"-n", free}},
		"a pod that no node holds":          {job: job(1, 1001), args: []string{"-n", free}, rule: "pod-fit"},
		"at the limit of a policy":          {job: job(2, 1), args: []string{"-n", limited}},
		"past it":                           {job: job(3, 1), args: []string{"-n", limited}, code: 1, rule: "limit-pods"},
		"past it in another namespace":      {job: job(3, 1), args: []string{"-n", free}},
		"a file stands in for the policy":   {job: job(3, 1), args: []string{"-n", limited, "--policy", raised}},
		"a namespace without Muster":        {job: job(1, 1), args: []string{"-n", plain}, notice: "not enabled"},
		"a namespace that is not there":     {job: job(1, 1), args: []string{"-n", "nowhere"}, notice: `no namespace "nowhere"`},
		"a user who may read nothing":       {job: job(3, 1001), args: []string{"-n", limited, "--as", "nobody"}, code: 2, notice: "you may not list"},
		"and is told which lists those are": {job: job(3, 1001), args: []string{"-n", limited, "--as", "nobody"}, code: 2, notice: "nodes, priority classes"},
	} {
		t.Run(name, func(t *testing.T) {
			r, code := check(t, test.job, append(test.args, "--cluster", "-")...)
			found := rules(r.Results[0], report.Error).Union(rules(r.Results[0], report.Warning))
			if got := strings.Join(sets.List(found), ","); got != test.rule || code != test.code {
				t.Errorf("got %+v and the exit code %d, want %q and %d", r.Results[0].Findings, code, test.rule, test.code)
			}
			noticed := slices.ContainsFunc(r.Notices, func(n report.Notice) bool { return strings.Contains(n.Message, test.notice) })
			if noticed != (test.notice != "") {
				t.Errorf("got the notices %v, want %q", r.Notices, test.notice)
			}
		})
	}

	if r, code := check(t, job(3, 1001), "-n", limited, "-"); code != 0 || len(r.Results[0].Findings) > 0 {
		t.Errorf("without --cluster, got %+v", r.Results)
	}
}

func TestAClusterOutOfReachGetsOneLine(t *testing.T) {
	t.Parallel()
	server := "https://" + cluster.FreeAddress().String()
	result := c.CLI("check", "--cluster", "--server", server, "-").WithInput(job(1, 1)).Run(t)
	if result.ExitCode != 2 || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, server) {
		t.Errorf("got %s", result)
	}
}
