package gang_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
)

var examplesDir = filepath.Join("..", "..", "examples")

// examples holds the pods that each example's own comment promises.
var examples = map[string]struct {
	pods int
	// loose says that some of them are in no gang.
	loose bool
	// only is the one back end that the example is meant for, if there is one.
	only *cluster.Backend
	// on is the cluster that serves the kind, if the standard one does not.
	on func(testing.TB) *cluster.Cluster
}{
	"cronjob.yaml":         {pods: 2, loose: true},
	"jaxjob.yaml":          {pods: 2},
	"job.yaml":             {pods: 4},
	"jobset.yaml":          {pods: 4},
	"leaderworkerset.yaml": {pods: 6},
	"mpijob-v1.yaml":       {pods: 3, on: secondCluster},
	"mpijob.yaml":          {pods: 3},
	"paddlejob.yaml":       {pods: 2},
	"pytorchjob.yaml":      {pods: 4},
	"raycluster.yaml":      {pods: 3, on: secondCluster},
	"rayjob.yaml":          {pods: 4, on: secondCluster, loose: true},
	"rayservice.yaml":      {pods: 2, on: secondCluster},
	"trainjob.yaml":        {pods: 4, on: secondCluster},
	"volcanojob.yaml":      {pods: 4, only: cluster.Volcano},
	"tfjob.yaml":           {pods: 4},
	"xgboostjob.yaml":      {pods: 3},
	"tpu/multislice.yaml":  {pods: 5},
	"tpu/slice.yaml":       {pods: 4},
}

// addRoomFor adds just the accelerators that an example needs.
func (s *site) addRoomFor(example string) {
	switch example {
	case "jobset.yaml", "trainjob.yaml":
		s.addZones(1, 4)
	case "tpu/multislice.yaml":
		s.addSlice("a", "2x4", 2)
		s.addSlice("b", "2x4", 2)
	case "tpu/slice.yaml":
		s.addSlice("a", "4x4", 4)
	default:
		s.addZones(1, 1)
	}
}

func TestNoExampleIsLeftOut(t *testing.T) {
	for _, pattern := range []string{"*.yaml", "tpu/*.yaml"} {
		files, err := fs.Glob(os.DirFS(examplesDir), pattern)
		must(t, err)
		for _, file := range files {
			if examples[file].pods == 0 {
				t.Errorf("add %s to the table of examples", file)
			}
		}
	}
}

func TestEveryExampleIsPlaced(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	for file, example := range examples {
		t.Run(file, func(t *testing.T) {
			backend.Only(t, cmp.Or(example.only, backend))
			t.Parallel()
			c := standard
			if example.on != nil {
				c = example.on(t)
			}
			s := fencedSite(t, c)
			s.addRoomFor(file)
			s.load(documents(t, filepath.Join(examplesDir, file))...)
			if example.loose {
				s.WaitForReadyPods(t, s.namespace, example.pods)
			} else {
				s.waitForRunning(example.pods)
			}
		})
	}
}

func TestAnExampleThatLacksANodeGetsNone(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	for file, addTooLittle := range map[string]func(*site){
		"jobset.yaml":         func(s *site) { s.addZones(1, 3) },
		"tpu/slice.yaml":      func(s *site) { s.addSlice("a", "4x4", 3) },
		"tpu/multislice.yaml": func(s *site) { s.addSlice("a", "2x4", 2); s.addSlice("b", "2x4", 1) },
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			s := fencedSite(t, standard)
			addTooLittle(s)
			s.load(documents(t, filepath.Join(examplesDir, file))...)
			s.waitForRefusalThatSays("", examples[file].pods)
		})
	}
}

func TestExamplesArePlacedUnderTheExamplePolicies(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	for policy, test := range map[string]struct {
		platform, example string
		meantFor          []*cluster.Backend
		volumes           int
	}{
		"batch-platform.yaml": {platform: "batch", example: "job.yaml", meantFor: cluster.Backends()},
		"gpu-cluster.yaml":    {platform: "gpu", example: "jobset.yaml", meantFor: []*cluster.Backend{cluster.Coscheduling}, volumes: 4},
		"tpu-cluster.yaml":    {platform: "tpu", example: "tpu/slice.yaml", meantFor: []*cluster.Backend{cluster.Coscheduling}},
	} {
		t.Run(policy, func(t *testing.T) {
			t.Parallel()
			backend.Only(t, test.meantFor...)
			s := fencedSite(t, standard)
			s.addRoomFor(test.example)
			for i := range test.volumes {
				s.loadManifest(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s-%d},
					spec: {capacity: {storage: 100Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /scratch}}}`, s.namespace, i))
			}
			s.patch(s.namespaceObject(), `{"metadata":{"labels":{"platform":%q}}}`, test.platform)
			written := documents(t, filepath.Join(examplesDir, "policies", policy))[0]
			s.load(written)
			s.Kubectl("wait", "--for=condition=Ready", "--timeout=2m", "workloadpolicy/"+written.GetName()).Must(t)
			workload := documents(t, filepath.Join(examplesDir, test.example))[0]
			workload.SetLabels(map[string]string{"team": "vision"})
			s.load(workload)
			for _, pod := range s.waitForRunning(examples[test.example].pods) {
				must(t, expect("the policy has reached "+pod.Name, len(pod.Spec.ImagePullSecrets) > 0 || tolerates(pod, test.platform), true))
			}
		})
	}
}

func tolerates(pod corev1.Pod, device string) bool {
	return field(&pod, fmt.Sprintf(`spec.tolerations.#(key%%"*/%s")`, device)).Exists()
}
