package workload

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var jaxJobKind = kubeflowKind(kubeflow.JAXJobKind, kubeflow.JAXJobPlural, true, kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.JAXJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.JAXJob)
		return kubeflowJob{job.Spec.JAXReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "jaxReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.JAXJobReplicaTypeWorker},
	container:     kubeflow.JAXJobDefaultContainerName,
	restartPolicy: kubeflow.JAXJobDefaultRestartPolicy,
})
