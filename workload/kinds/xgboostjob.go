package kinds

import (
	"strings"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/workload"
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
	port:          corev1.ContainerPort{Name: kubeflow.XGBoostJobDefaultPortName, ContainerPort: kubeflow.XGBoostJobDefaultPort},
	variables:     xgBoostVariables,
})

func xgBoostVariables(a kubeflowAdapter, w *workload.Workload, at workload.Position) []corev1.EnvVar {
	host, port := a.endpoint(w, at.Role.Group.Roles[0], 0)
	env := variables("MASTER_PORT", port, "MASTER_ADDR", host, "WORLD_SIZE", itoa(at.Role.Group.Size()),
		"RANK", itoa(at.Role.FirstRank+at.Index), "PYTHONUNBUFFERED", "1")
	worker := w.Role("worker")
	if worker == nil || worker.Pods == 0 {
		return env
	}
	hosts := make([]string, min(worker.Pods, mostListedPeers))
	for i := range hosts {
		hosts[i], port = a.endpoint(w, worker, int64(i))
	}
	return append(env, variables("WORKER_PORT", port, "WORKER_ADDRS", strings.Join(hosts, ","))...)
}
