package cluster

import "github.com/muster-dev/muster/e2e/tools"

// KubeRay runs RayCluster, RayJob and RayService, without webhooks, as upstream's chart does. Ray itself is
// taken to be healthy: every job runs until it is stopped, and every application is up.
var KubeRay = Component{
	name: "kuberay", programs: []tools.Tool{tools.KubeRay}, start: startPlain,
	module: tools.KubeRayModule, role: "config/rbac/role.yaml",
	crds: []string{"config/crd/bases/ray.io_rayclusters.yaml", "config/crd/bases/ray.io_rayjobs.yaml", "config/crd/bases/ray.io_rayservices.yaml"},
}
