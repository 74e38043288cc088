package tools

import (
	"context"
	"path/filepath"
	"regexp"
)

// Spark returns the file of SparkApplication's CRD, and the operator's examples.
func Spark(ctx context.Context) (crd string, examples []string, err error) {
	dir, err := pinnedSource(ctx, "spark", "github.com/kubeflow/spark-operator/v2")
	if err != nil {
		return "", nil, err
	}
	examples, err = filepath.Glob(filepath.Join(dir, "examples", "*.yaml"))
	return filepath.Join(dir, "config/crd/bases/sparkoperator.k8s.io_sparkapplications.yaml"), examples, err
}

var volcanoJob = regexp.MustCompile(`(?m)^apiVersion: batch.volcano.sh/v1alpha1\s+kind: Job$`)

// VolcanoExamples returns the files with a Job in Volcano's module.
func VolcanoExamples(ctx context.Context) ([]string, error) {
	dir, err := pinnedSource(ctx, "volcano", "volcano.sh/volcano")
	if err != nil {
		return nil, err
	}
	return filesMatching(filepath.Join(dir, "example"), volcanoJob)
}
