package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

const examplePolicies, exampleTests = examples + "/validations/policies/", examples + "/validations/tests/"

func TestEachExamplePolicyPassesItsTests(t *testing.T) {
	paths, _ := contents(t, examplePolicies+"*.yaml")
	for _, path := range paths {
		tests := exampleTests + filepath.Base(path)
		if out, code := run(t, "", "test", "--policy", path, tests); code != exitClean {
			t.Errorf("%s: the exit code is %d:\n%s", path, code, out)
		}
		if _, code := run(t, "", "test", tests); code != exitFindings {
			t.Errorf("%s: without the policy, the exit code is %d", tests, code)
		}
	}
	if out, code := run(t, "", "test", "--policy", examplePolicies, exampleTests); code != exitClean {
		t.Errorf("all at once, the exit code is %d:\n%s", code, out)
	}
}

// FuzzTest holds any input to this: the exit code is 1 only with a mismatch to show, and 0 only with an expectation.
func FuzzTest(f *testing.F) {
	_, texts := contents(f, exampleTests+"*.yaml")
	for _, text := range texts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, input string) {
		out, code := run(t, input, "test", "--policy", examplePolicies+"tags.yaml", "-")
		if code != exitBroken && (code == exitFindings) != strings.Contains(out, ": expected ") || code == exitClean && !strings.Contains(input, "#") {
			t.Errorf("the exit code is %d, after %q", code, out)
		}
	})
}
