package admission

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

var hangingExample = filepath.Join(checkout, "examples", "broken", "launcher.yaml")

func TestAJobThatWouldHangIsAdmittedWithAWarning(t *testing.T) {
	t.Parallel()
	result := c.Create(t, c.Namespace(t), read(t, hangingExample), cluster.DryRun)
	result.Must(t)
	if warnings := strings.Join(result.Warnings, "\n"); !strings.Contains(warnings, "--nnodes is 4, but only 3 pods") {
		t.Errorf("got the warnings %q", warnings)
	}
}
