package tools

import (
	"context"
	"path/filepath"
	"regexp"
)

// KubeRayModule holds KubeRay's operator, manifests and samples.
const KubeRayModule = "github.com/ray-project/kuberay/ray-operator"

var rayKind = regexp.MustCompile(`(?m)^kind: Ray(Cluster|Job|Service)$`)

// RaySamples returns the files among KubeRay's samples that have a RayCluster, a RayJob or a RayService.
func RaySamples(ctx context.Context) ([]string, error) {
	dir, err := pinnedSource(ctx, KubeRay.pins, KubeRayModule)
	if err != nil {
		return nil, err
	}
	return filesMatching(filepath.Join(dir, "config/samples"), rayKind)
}
