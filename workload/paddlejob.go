package workload

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
}})

type paddleAdapter struct{ kubeflowAdapter }

func (a paddleAdapter) translate(w *Workload) {
	a.kubeflowAdapter.translate(w)
	if policy := w.object.(*kubeflow.PaddleJob).Spec.ElasticPolicy; policy != nil && (policy.MinReplicas != nil || policy.MaxReplicas != nil) {
		w.Elastic = elasticPolicy(w, policy.MinReplicas, policy.MaxReplicas)
	}
}
