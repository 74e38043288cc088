package validations

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAnAuditFindsWhatBreaksThePolicies(t *testing.T) {
	t.Parallel()
	ns, other := c.Namespace(t), c.PlainNamespace(t)
	for _, b := range []build.Builder{build.New("Job").Name("good"), fromHub(build.New("JobSet")), fromHub(build.New("PyTorchJob"))} {
		c.Create(t, ns, b.String()).Must(t)
	}
	c.Create(t, other, fromHub(build.New("CronJob")).String()).Must(t)
	cluster.WaitFor(t, "the JobSet has a child", func(ctx context.Context) error {
		return c.Client.Get(ctx, client.ObjectKey{Namespace: ns, Name: "train-worker-0"}, &batchv1.Job{})
	})
	wantCounts := func(want []report.Count, wantCode int, stdin string, args ...string) {
		t.Helper()
		r, code := check(t, stdin, append([]string{"--cluster", "--live"}, args...)...)
		counts := slices.DeleteFunc(r.Summary.Counts, func(n report.Count) bool {
			return !strings.Contains(n.Rule, "/") || n.Namespace != ns && n.Namespace != other
		})
		slices.SortFunc(want, func(a, b report.Count) int { return strings.Compare(a.Namespace, b.Namespace) })
		if len(counts)+len(want) > 0 && !cmp.Equal(want, counts) || code != wantCode {
			t.Errorf("%q: the exit code is %d, with the notices %v and the counts\n%s", args, code, r.Notices, cmp.Diff(want, counts))
		}
	}
	wantCounts(nil, 0, "", "-n", ns)

	const draft = "{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: draft}, spec: {validations: [" + registryRule + "]}}"
	wantCounts([]report.Count{
		{Rule: "draft/registry", Namespace: ns, Workloads: 2, Errors: 3}, {Rule: "draft/registry", Namespace: other, Workloads: 1, Errors: 1},
	}, 1, draft, "-A", "--policy", "-")
	for format, want := range map[string]string{
		"text":   `(?s)error: JobSet/train in ` + ns + `: spec.replicatedJobs\[0\]\S+containers\[0\]: .*\[draft/registry\].*\ndraft/registry +` + ns + ` +2 +3 +0 +0\n.*checked 3 workloads in 1 namespace: 3 errors`,
		"sarif":  `"fullyQualifiedName": "` + ns + `/PyTorchJob/train"`,
		"github": `::error title=muster%3A draft/registry::JobSet/train in ` + ns,
	} {
		result := c.CLI("check", "--cluster", "--live", "-n", ns, "--policy", "-", "-o", format).WithInput(draft).Run(t)
		if !regexp.MustCompile(want).MatchString(result.Stdout + result.Stderr) {
			t.Errorf("-o %s: %s", format, result)
		}
	}

	enforce(t, ns, build.Policy(ns, "{mode: Audit, validations: ["+registryRule+"]}"))
	wantCounts([]report.Count{{Rule: ns + "/registry", Namespace: ns, Workloads: 2, Warnings: 3, Waived: 3}}, 0, "", "-n", ns)
	wantCounts(nil, 2, "", "-n", ns, "--as", "nobody")
}

func TestTheServerLogsWhoWouldBeRefused(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	enforce(t, ns, build.Policy(ns, "{mode: Audit, validations: ["+registryRule+"]}"))
	c.Kubectl("create", "--as=grace", "--as-group=system:masters", "-n", ns, "-f", "-").WithInput(fromHub(build.New("CronJob")).String()).Must(t)
	want := regexp.MustCompile(`would be refused.*"kind": ?"CronJob", ?"namespace": ?"` + ns + `", ?"name": ?"train", ?"user": ?"grace".*"policy": ?"` + ns + `", ?"rule": ?"` + ns + `/registry"`)
	cluster.WaitFor(t, "the log has the line", func(context.Context) error {
		log, err := os.ReadFile(filepath.Join(c.LogDir(), "muster.log"))
		if err == nil && !want.Match(log) {
			err = errors.New("it has not")
		}
		return err
	})
}
