package kinds

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

var paddleJobKind = kubeflowKind(kubeflow.PaddleJobKind, kubeflow.PaddleJobPlural, true, paddleAdapter{kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.PaddleJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.PaddleJob)
		return kubeflowJob{job.Spec.PaddleReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "paddleReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.PaddleJobReplicaTypeMaster, kubeflow.PaddleJobReplicaTypeWorker},
	container:     kubeflow.PaddleJobDefaultContainerName,
	restartPolicy: kubeflow.PaddleJobDefaultRestartPolicy,
	port:          corev1.ContainerPort{Name: kubeflow.PaddleJobDefaultPortName, ContainerPort: kubeflow.PaddleJobDefaultPort},
	variables:     paddleVariables,
}})

type paddleAdapter struct{ kubeflowAdapter }

func (a paddleAdapter) Translate(w *workload.Workload) {
	a.kubeflowAdapter.Translate(w)
	if policy := w.Object.(*kubeflow.PaddleJob).Spec.ElasticPolicy; policy != nil && (policy.MinReplicas != nil || policy.MaxReplicas != nil) {
		w.Elastic = elasticPolicy(w, policy.MinReplicas, policy.MaxReplicas)
	}
}

func paddleVariables(a kubeflowAdapter, w *workload.Workload, at workload.Position) []corev1.EnvVar {
	first := at.Role.Group.Roles[0]
	host, port := a.endpoint(w, first, 0)
	env := variables("PYTHONUNBUFFERED", "1", "PADDLE_JOB_ID", w.Name(), "PADDLE_NNODES", itoa(at.Role.Group.Size()))
	if at.Role == first && at.Index == 0 {
		env, host = append(env, podspec.FromField("POD_IP_DUMMY", "status.podIP")), "$(POD_IP_DUMMY)"
	}
	env = append(env, variables("PADDLE_MASTER", host+":"+port)...)
	switch w.Role("master") {
	case nil:
		return env
	case at.Role:
		return append(env, variables("PADDLE_SERVER_NUM", "1")...)
	}
	return append(env, variables("PADDLE_TRAINER_NUM", "1")...)
}
