package sample

// Ray's kinds, each with a head and one worker.
var (
	RayCluster = withRayCluster("RayCluster", "spec")
	RayJob     = withRayCluster("RayJob", "spec.rayClusterSpec").With("spec.entrypoint", "python train.py")
	RayService = withRayCluster("RayService", "spec.rayClusterConfig")
)

// Ray returns the kinds that have a Ray cluster.
func Ray() []Manifest {
	return []Manifest{RayCluster, RayJob, RayService}
}

func withRayCluster(kind, cluster string) Manifest {
	role := cluster + ".workerGroupSpecs[0]"
	m := start("ray.io/v1", kind, "main", role, "", role+".template")
	m.cluster = cluster
	return m.With("$role.groupName", "work").With("$role.replicas", "1").Copy("$template", "$cluster.headGroupSpec.template")
}
