package sample

// Variations that several rules are tested on.
var (
	IndexedJob = Job.With("spec.completionMode", "Indexed").With("spec.completions", "10").With("spec.parallelism", "10")
	// TwoStages has the replicated jobs work and then.
	TwoStages  = JobSet.Copy("$role", "spec.replicatedJobs[1]").With("spec.replicatedJobs[1].name", "then")
	WithClaim  = JobSet.With("$main.volumeMounts", "[{name: data, mountPath: /data}]").With("spec.volumeClaimPolicies[0].templates[0]", DataClaim)
	WithLeader = LeaderWorkerSet.Copy("$template", "$role.leaderTemplate")
	ElasticJob = PyTorchJob.With("$leader", "").With("$role.replicas", "2").With("spec.elasticPolicy", "{}")
	MPIKinds   = []Manifest{MPIJob, MPIJobV1}
)

// Parts of manifests.
const (
	DataClaim = "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
	RoleBody  = "{replicas: 1, template: {spec: {containers: [{name: %s, image: trainer}]}}}"
)

// OnTPUs puts the workers on a slice.
func OnTPUs(m Manifest, accelerator, topology, chips string) Manifest {
	return m.With("$main.resources.limits[google.com/tpu]", chips).With(AcceleratorField, accelerator).With(TopologyField, topology)
}

// The fields that choose a TPU slice.
const (
	AcceleratorField = "$pod.nodeSelector[cloud.google.com/gke-tpu-accelerator]"
	TopologyField    = "$pod.nodeSelector[cloud.google.com/gke-tpu-topology]"
)
