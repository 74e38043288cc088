package kinds

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
)

// mpiHostfile lists the workers, after the launcher if that works too.
func mpiHostfile(w *workload.Workload, slotsPerWorker *int32, withLauncher, strict bool) *workload.Hostfile {
	file := &workload.Hostfile{
		File: hostfilePath, Strict: strict,
		Slots: workload.Processes{Count: int64(ptr.Deref(slotsPerWorker, 1)), Path: specPath.Child("slotsPerWorker")},
	}
	if launcher := w.Role(mpiLauncher); launcher != nil && withLauncher {
		file.Roles = append(file.Roles, launcher)
	}
	if worker := w.Role(mpiWorker); worker != nil && worker.Pods > 0 {
		file.Roles = append(file.Roles, worker)
	}
	return file
}

// torchProcesses returns nil for a word such as auto, which leaves the number to torchrun.
func torchProcesses(spec *kubeflow.PyTorchJobSpec) *workload.Processes {
	if policy := spec.ElasticPolicy; policy != nil && policy.NProcPerNode != nil {
		return &workload.Processes{Count: int64(*policy.NProcPerNode), Path: specPath.Child("elasticPolicy", "nProcPerNode")}
	}
	if count := parseIndex(ptr.Deref(spec.NprocPerNode, "")); count > 0 {
		return &workload.Processes{Count: count, Path: specPath.Child("nprocPerNode")}
	}
	return nil
}
