package admission

import (
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

// scaffold is the one example that Muster is right to refuse: its spec is empty.
const scaffold = "batch_v1alpha2_jobset.yaml"

func TestCorpus(t *testing.T) {
	t.Parallel()
	testCorpus(t, func(object *unstructured.Unstructured) bool {
		return !isMPIJobV1(object) && slices.ContainsFunc(kinds, func(k kind) bool { return k.name == object.GetKind() })
	})
}

func isMPIJobV1(object *unstructured.Unstructured) bool {
	return object.GetKind() == mpiJobV1.name && object.GetAPIVersion() == "kubeflow.org/v1"
}

// testCorpus sends the chosen workloads of upstream's examples through a server dry run.
func testCorpus(t *testing.T, chosen func(*unstructured.Unstructured) bool) {
	files, err := tools.Examples(t.Context())
	must(t, err)
	ns, control := c.Namespace(t), c.PlainNamespace(t)
	sent := 0
	for _, file := range files {
		for _, object := range cluster.Parse(t, read(t, file)) {
			if !chosen(object) {
				continue
			}
			sent++
			object.SetNamespace("")
			manifest := toYAML(t, object)
			err := c.Create(t, ns, manifest, cluster.DryRun).Err
			switch {
			case filepath.Base(file) == scaffold:
				wantRefusal(t, err, "spec.replicatedJobs")
			case err == nil:
			case !byMuster(err) && c.Create(t, control, manifest, cluster.DryRun).Err != nil:
				t.Logf("%s is refused without Muster too: %v", file, err)
			default:
				t.Errorf("%s: %v", file, err)
			}
		}
	}
	if sent == 0 {
		t.Errorf("none of %d files has such a workload", len(files))
	}
}
