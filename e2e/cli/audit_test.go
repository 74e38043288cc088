package cli

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/internal/cli/report"
)

// audit checks that a running workload, as kubectl prints it, is as clean as the file that it came from,
// and that the Jobs which its controller made are skipped.
func audit(t *testing.T, stored *unstructured.Unstructured) {
	t.Helper()
	kinds := "jobs"
	if kind := stored.GroupVersionKind().GroupKind().String(); kind != "Job.batch" {
		kinds += "," + strings.ToLower(kind)
	}
	// A shared cache would remember the version of MPIJob that another test had installed.
	listed := c.Kubectl("get", kinds, "-n", stored.GetNamespace(), "-o", "yaml", "--show-managed-fields", "--cache-dir", t.TempDir()).Must(t)
	r, code := check(t, listed, "--strict", gangBackend, "-")
	if code != 0 || len(r.Results) != 1 || r.Results[0].Name != stored.GetName() {
		t.Errorf("the audit exits with %d, and reports %+v", code, r)
	}
}

func TestAnAuditOfAllNamespacesFindsWhatGotInBeforeMuster(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, read(t, examples+"/broken/leaderworkerset.yaml")).Must(t)
	c.Create(t, ns, read(t, examples+"/jobset.yaml")).Must(t)
	c.WaitForPods(t, ns, 4)

	for _, format := range []string{"yaml", "json"} {
		listed := c.Kubectl("get", "jobs,jobsets,leaderworkersets", "-A", "-o", format).Must(t)
		r, code := check(t, listed, "-")
		var found []string
		for _, result := range r.Results {
			if result.Namespace != ns {
				continue
			}
			found = append(found, result.Kind)
			for _, f := range result.Findings {
				if f.Severity == report.Error {
					found = append(found, strings.Trim(strings.Split(listed, "\n")[f.Line-1], ` ",`))
				}
			}
		}
		got := strings.ReplaceAll(strings.Join(found, "; "), `"`, "")
		if want := "JobSet; LeaderWorkerSet; name: inference-endpoint"; got != want || code != 1 || r.Summary.Skipped["child Job.batch"] == 0 {
			t.Errorf("%s: got %q, the exit code %d and %s; want %q", format, got, code, r.Summary, want)
		}
	}
}
