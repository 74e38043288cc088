package tools

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// VolcanoCRDs returns the files of Volcano's PodGroup and Queue.
func VolcanoCRDs(ctx context.Context) ([]string, error) {
	dir, err := pinnedSource(ctx, "volcano", "volcano.sh/volcano")
	prefix := filepath.Join(dir, "config/crd/volcano/bases/scheduling.volcano.sh_")
	return []string{prefix + "podgroups.yaml", prefix + "queues.yaml"}, err
}

// KAICRDs returns the file of KAI's PodGroup.
func KAICRDs(ctx context.Context) ([]string, error) {
	dir, err := pinnedSource(ctx, "kai", "github.com/kai-scheduler/KAI-scheduler")
	return []string{filepath.Join(dir, "deployments/kai-scheduler/crds/scheduling.run.ai_podgroups.yaml")}, err
}

// TrainerModule is Kubeflow Trainer's.
const TrainerModule = "github.com/kubeflow/trainer/v2"

var workloadKind = regexp.MustCompile(`(?m)^kind: "?(\w*Job|JobSet|LeaderWorkerSet)"?$`)

// Examples returns the example workloads that the operators ship in their modules.
func Examples(ctx context.Context) (files []string, err error) {
	for _, source := range []struct{ module, folder string }{
		{"sigs.k8s.io/jobset", "config/samples"},
		{"sigs.k8s.io/lws", "config/samples"},
		{"sigs.k8s.io/lws", "docs/examples"},
		{"github.com/kubeflow/mpi-operator", "examples"},
		{"github.com/kubeflow/training-operator", "examples"},
	} {
		dir, err := pinnedSource(ctx, "cluster", source.module)
		if err != nil {
			return nil, err
		}
		found, err := filesMatching(filepath.Join(dir, source.folder), workloadKind)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func filesMatching(dir string, pattern *regexp.Regexp) (files []string, err error) {
	err = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		content, err := os.ReadFile(path)
		if pattern.Match(content) {
			files = append(files, path)
		}
		return err
	})
	return files, err
}

// pinnedSource names the version, so that Go need not load the modules that this one requires.
func pinnedSource(ctx context.Context, pins, module string) (string, error) {
	t := Tool{pins: pins}
	version, err := t.pinnedVersion(ctx, module)
	if err != nil {
		return "", err
	}
	return t.Source(ctx, module+"@"+version)
}
