package validation_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/apiserver"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// sharedDir holds manifests from elsewhere, beside the checkout.
const sharedDir = "../../shared"

// publishedFiles returns the files of a folder there, or skips the test.
func publishedFiles(t *testing.T, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(sharedDir, pattern))
	if len(files) == 0 {
		t.Skipf("no %s in %s", pattern, sharedDir)
	}
	return files
}

// findingsInFile admits each workload of a file, as "muster check" does.
func findingsInFile(t *testing.T, file string) (findings []validation.Finding) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), len(text)); ; {
		var object json.RawMessage
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return findings
		} else if err != nil {
			t.Fatal(err)
		}
		var header metav1.TypeMeta
		_ = json.Unmarshal(object, &header) // An empty document has no kind.
		if kind := workload.KindFor(header.GroupVersionKind()); kind != nil {
			written, err := kind.Decode(object)
			if err != nil {
				t.Fatal(err)
			}
			outcome, err := admission.Offline(written, admission.Facts{})
			if err != nil {
				t.Fatal(err)
			}
			findings = append(findings, outcome.Findings...)
			unknown, _ := kjson.UnmarshalStrict(object, kind.NewObject(), kjson.DisallowUnknownFields)
			for _, err := range unknown {
				if field, found := errors.AsType[kjson.FieldError](err); found {
					findings = append(findings, validation.Finding{Rule: "unknown-field", Severity: v1alpha1.SeverityWarning, Field: field.FieldPath()})
				}
			}
		}
	}
}

// Each case starts with "# expect: allow", or with "deny" or "warn" and a path.
func TestCasesFromBugReports(t *testing.T) {
	for _, file := range publishedFiles(t, "cases/*.yaml") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, _ := os.ReadFile(file)
			var verdict, path string
			_, _ = fmt.Sscanf(string(text), "# expect: %s %s", &verdict, &path) // "allow" has no path.
			findings := findingsInFile(t, file)
			has := func(severity v1alpha1.Severity, under string) bool {
				return slices.ContainsFunc(findings, func(f validation.Finding) bool {
					return f.Severity == severity && (under == "" || apiserver.Under(f.Field, under))
				})
			}
			holds := map[string]bool{
				"allow": !has(v1alpha1.SeverityError, ""),
				"warn":  !has(v1alpha1.SeverityError, "") && has(v1alpha1.SeverityWarning, path),
				"deny":  has(v1alpha1.SeverityError, path),
			}
			if t.Log(findings); !holds[verdict] {
				t.Errorf("want %s %s", verdict, path)
			}
		})
	}
}

func TestUpstreamExamplesAreRefusedOnlyIfTheyCannotRun(t *testing.T) {
	cannotRun := map[string]string{
		"config-samples-batch_v1alpha2_jobset.yaml":                              "missing-role", // An empty scaffold.
		"site-static-examples-serving-workloads-sample-leaderworkerset-tas.yaml": "resources",    // A GPU without a limit.
	}
	for _, file := range publishedFiles(t, "corpus/*/*.yaml") {
		refusedBy := ""
		for _, finding := range findingsInFile(t, file) {
			if t.Log(filepath.Base(file), finding.Severity, finding); finding.Severity == v1alpha1.SeverityError {
				refusedBy = finding.Rule
			}
		}
		if want := cannotRun[filepath.Base(file)]; refusedBy != want {
			t.Errorf("%s: want refusal by %q, got %q", file, want, refusedBy)
		}
	}
}
