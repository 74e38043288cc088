package admission

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/e2e/cluster"
)

// corpus holds the upstream projects' own examples, a folder for each project. It is not part of
// the checkout.
const corpus = checkout + "/../shared/corpus"

// cannotRun lists the files of the corpus that Muster is right to refuse, each with the field at fault.
var cannotRun = map[string]string{
	// A scaffold whose spec is empty.
	"jobset/config-samples-batch_v1alpha2_jobset.yaml": "spec.replicatedJobs",
	// Its workers request a GPU with no limit, which the API server refuses in a StatefulSet.
	"kueue/site-static-examples-serving-workloads-sample-leaderworkerset-tas.yaml": "workerTemplate.spec.containers[0].resources.limits",
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	testCorpus(t, func(object *unstructured.Unstructured) bool {
		return !isMPIJobV1(object) && slices.ContainsFunc(kinds, func(k kind) bool { return k.name == object.GetKind() })
	})
}

func isMPIJobV1(object *unstructured.Unstructured) bool {
	return object.GetKind() == mpiJobV1.name && object.GetAPIVersion() == "kubeflow.org/v1"
}

// testCorpus sends the chosen workloads through a server dry run.
func testCorpus(t *testing.T, chosen func(*unstructured.Unstructured) bool) {
	files, err := filepath.Glob(corpus + "/*/*.yaml")
	must(t, err)
	if len(files) == 0 {
		t.Skip("there is no corpus in", corpus)
	}
	ns, control := c.Namespace(t), c.PlainNamespace(t)
	sent := 0
	for _, path := range files {
		file := strings.TrimPrefix(path, corpus+"/")
		for _, object := range cluster.Parse(t, read(t, path)) {
			if !chosen(object) {
				continue
			}
			sent++
			object.SetNamespace("")
			manifest := toYAML(t, object)
			err := c.Create(t, ns, manifest, cluster.DryRun).Err
			switch fault, broken := cannotRun[file]; {
			case broken:
				wantRefusal(t, err, fault)
			case err == nil:
			case !byMuster(err) && c.Create(t, control, manifest, cluster.DryRun).Err != nil:
				t.Logf("%s is refused without Muster too: %v", file, err)
			default:
				t.Errorf("%s: %v", file, err)
			}
		}
	}
	t.Logf("sent %d workloads from %d files", sent, len(files))
}
