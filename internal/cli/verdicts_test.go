package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/cli/report"
)

// shared may hold more manifests of the same sorts, beside the checkout.
const shared = "../../../shared"

func TestCasesGetTheVerdictOnTheirFirstLine(t *testing.T) {
	paths, texts := contents(t, "testdata/cases/*.yaml", shared+"/cases/*.yaml")
	for i, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			first, _, _ := strings.Cut(texts[i], "\n")
			verdict, field, _ := strings.Cut(strings.TrimPrefix(first, "# expect: "), " ")
			r, code := check(t, "", path)
			severity, wantCode := report.Warning, exitClean
			if verdict == "deny" {
				severity, wantCode = report.Error, exitFindings
			}
			found := verdict == "allow"
			for _, result := range r.Results {
				found = found || slices.ContainsFunc(result.Findings, func(f report.Finding) bool {
					rest, under := strings.CutPrefix(f.Field, field)
					return f.Severity == severity && under && (rest == "" || rest[0] == '.' || rest[0] == '[')
				})
			}
			if !found || code != wantCode {
				t.Errorf("want %s %s, got the exit code %d and %+v", verdict, field, code, r.Results)
			}
		})
	}
}

func TestUpstreamExamplesAreRefusedOnlyIfTheyCannotRun(t *testing.T) {
	cannotRun := map[string]string{
		"batch_v1alpha2_jobset.yaml":               "missing-role", // An empty scaffold.
		"sample-leaderworkerset-tas.yaml":          "resources",    // It requests a GPU with no limit.
		"ray-service.vllm-tpu-v6e-singlehost.yaml": "pod-template", // Its service account is a placeholder.
	}
	paths, err := tools.Examples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	samples, err := tools.RaySamples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	paths = append(paths, samples...)
	more, _ := filepath.Glob(shared + "/corpus/*/*.yaml")
	t.Logf("%d files from upstream's modules, and %d from %s", len(paths), len(more), shared)
	for _, path := range append(paths, more...) {
		var want, got string
		for name, rule := range cannotRun {
			if strings.HasSuffix(path, name) {
				want = rule
			}
		}
		r, _ := check(t, "", path)
		for _, result := range r.Results {
			if i := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Severity == report.Error }); i >= 0 {
				got = result.Findings[i].Rule
			}
		}
		if got != want || len(r.Results) == 0 || r.Noticed(report.Error) || r.Noticed(report.Warning) {
			t.Errorf("%s: want refusal by %q, got %+v", path, want, r)
		}
	}
}
