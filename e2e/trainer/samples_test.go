package trainer_test

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/sample"
)

// testSamples sends each of upstream's TrainJobs, and one for each of its runtimes, with Muster off and on.
func testSamples(t *testing.T) {
	cluster.FullOnly(t)
	runtimes, jobs := samples(t)
	plain, enabled := c.PlainNamespace(t), c.Namespace(t)
	for _, runtime := range runtimes {
		job := sample.TrainJob.With("spec.runtimeRef", fmt.Sprintf("{kind: %s, name: %s}", runtime.GetKind(), runtime.GetName()))
		jobs = append(jobs, cluster.Parse(t, string(job.With("metadata.name", "with-"+strings.ReplaceAll(runtime.GetName(), ".", "-")).JSON()))...)
		for _, namespace := range []string{plain, enabled} {
			c.Apply(t, namespace, string(jsondoc.Marshal(runtime))).Must(t)
			cluster.WaitFor(t, "Trainer knows the runtime", func(context.Context) error { return c.Create(t, namespace, string(job.JSON()), cluster.DryRun).Err })
		}
	}
	var refused []string
	for _, job := range jobs {
		manifest := string(jsondoc.Marshal(job))
		off, on := c.Create(t, plain, manifest, cluster.DryRun), c.Create(t, enabled, manifest, cluster.DryRun)
		checked := c.CLI("check", "--cluster", "-n", enabled, "-").WithInput(manifest).Run(t)
		if (on.Err != nil) != (off.Err != nil) || (checked.ExitCode != 0) != (off.Err != nil) {
			t.Errorf("%s: without Muster: %v\nwith it: %v\ncheck: %s", job.GetName(), off.Err, on.Err, checked)
		} else if off.Err != nil {
			refused = append(refused, job.GetName())
		}
		t.Log(job.GetName(), checked.Stdout)
	}
	t.Logf("of %d TrainJobs with %d runtimes, Trainer itself refuses %v", len(jobs), len(runtimes), refused)
}

func samples(t *testing.T) (runtimes, jobs []*unstructured.Unstructured) {
	t.Helper()
	source, err := tools.Trainer.Source(t.Context(), tools.TrainerModule)
	must(t, err)
	for _, folder := range []string{"examples/yaml", "examples/flux", "manifests/base/runtimes"} {
		must(t, filepath.WalkDir(filepath.Join(source, folder), func(path string, _ fs.DirEntry, walked error) error {
			if walked != nil || filepath.Ext(path) != ".yaml" || filepath.Base(path) == "kustomization.yaml" {
				return walked
			}
			objects, err := cluster.ReadManifests(path)
			for _, object := range objects {
				if object.SetNamespace(""); object.GetKind() == "TrainJob" {
					jobs = append(jobs, object)
				} else if slices.Contains([]string{"TrainingRuntime", "ClusterTrainingRuntime"}, object.GetKind()) {
					runtimes = append(runtimes, object)
				}
			}
			return err
		}))
	}
	if len(jobs) == 0 {
		t.Fatal("upstream has no samples")
	}
	return runtimes, jobs
}
