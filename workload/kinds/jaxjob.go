package kinds

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/workload"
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
	port:          corev1.ContainerPort{Name: kubeflow.JAXJobDefaultPortName, ContainerPort: kubeflow.JAXJobDefaultPort},
	variables:     jaxVariables,
})

func jaxVariables(a kubeflowAdapter, w *workload.Workload, at workload.Position) []corev1.EnvVar {
	host, port := a.endpoint(w, at.Role, 0)
	return variables("PYTHONUNBUFFERED", "1", "COORDINATOR_PORT", port, "COORDINATOR_ADDRESS", host,
		"NUM_PROCESSES", itoa(at.Role.Pods), "PROCESS_ID", itoa(at.Index))
}
