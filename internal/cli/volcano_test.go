package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/cli/report"
)

func TestVolcanosExamplesAreRefusedOnlyIfTheyCannotRun(t *testing.T) {
	cannotRun := map[string]string{ // Volcano ships them to show what its webhook refuses.
		"invalid_jobs/duplicatedPolicyEvent-webhook-deny.yaml": "duplicate-entry",
		"invalid_jobs/duplicatedTaskName-webhook-deny.yaml":    "duplicate-role",
		"invalid_jobs/minAvailable-webhook-deny.yaml":          "gang-size",
	}
	paths, err := tools.VolcanoExamples(t.Context())
	if err != nil || len(paths) == 0 {
		t.Fatal(len(paths), err)
	}
	for _, path := range paths {
		var got string
		r, _ := check(t, "", path)
		for _, result := range r.Results {
			for _, finding := range result.Findings {
				if finding.Severity == report.Error {
					got = finding.Rule
				}
			}
		}
		_, name, _ := strings.Cut(filepath.ToSlash(path), "/example/")
		if got != cannotRun[name] || len(r.Results) == 0 {
			t.Errorf("%s: want refusal by %q, got %+v", name, cannotRun[name], r)
		}
	}
}
