package workload

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// The roles start with whichever of them decides that the job has succeeded.
var tfJobKind = kubeflowKind(kubeflow.TFJobKind, kubeflow.TFJobPlural, false, tfAdapter{kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.TFJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.TFJob)
		return kubeflowJob{job.Spec.TFReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField: "tfReplicaSpecs",
	roles: []kubeflow.ReplicaType{
		kubeflow.TFJobReplicaTypeChief, kubeflow.TFJobReplicaTypeMaster, kubeflow.TFJobReplicaTypeWorker,
		kubeflow.TFJobReplicaTypePS, kubeflow.TFJobReplicaTypeEval,
	},
	anyRole:       true,
	container:     kubeflow.TFJobDefaultContainerName,
	restartPolicy: kubeflow.TFJobDefaultRestartPolicy,
}})

type tfAdapter struct{ kubeflowAdapter }

// translate takes one dynamic worker to be enough, since none of them knows of the others.
func (a tfAdapter) translate(w *Workload) {
	a.kubeflowAdapter.translate(w)
	if worker := w.Role(string(kubeflow.TFJobReplicaTypeWorker)); worker != nil && w.object.(*kubeflow.TFJob).Spec.EnableDynamicWorker {
		w.Elastic = &Elastic{Min: worker.Group.Size() - worker.Pods + 1}
	}
}
