package workload

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var xgBoostJobKind = kubeflowKind(kubeflow.XGBoostJobKind, kubeflow.XGBoostJobPlural, false, kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.XGBoostJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.XGBoostJob)
		return kubeflowJob{job.Spec.XGBReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "xgbReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.XGBoostJobReplicaTypeMaster, kubeflow.XGBoostJobReplicaTypeWorker},
	container:     kubeflow.XGBoostJobDefaultContainerName,
	restartPolicy: kubeflow.XGBoostJobDefaultRestartPolicy,
})
