package workload

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var paddleJobKind = kubeflowKind(kubeflow.PaddleJobKind, kubeflow.PaddleJobPlural, true, kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.PaddleJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.PaddleJob)
		return kubeflowJob{job.Spec.PaddleReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "paddleReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.PaddleJobReplicaTypeMaster, kubeflow.PaddleJobReplicaTypeWorker},
	container:     kubeflow.PaddleJobDefaultContainerName,
	restartPolicy: kubeflow.PaddleJobDefaultRestartPolicy,
})
