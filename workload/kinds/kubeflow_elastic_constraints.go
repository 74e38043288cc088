package kinds

import (
	"strconv"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

const elasticNeedsWorkers = "elasticPolicy counts its pods"

var elasticField = specField.Child("elasticPolicy")

func constrainPyTorchJob(w *workload.Workload, c constraints, spec *kubeflow.PyTorchJobSpec) {
	c.oneMaster(w, spec.PyTorchReplicaSpecs)
	if worker := w.Role(string(kubeflow.PyTorchJobReplicaTypeWorker)); worker != nil {
		c.narrow(worker, 1, constraint.Unbounded, noWorkers)
	}
	if processes := spec.NprocPerNode; processes != nil {
		if _, err := strconv.ParseUint(*processes, 10, 32); err != nil {
			expect(c, specField.Child("nprocPerNode"), processes, "torchrun takes only these or a number", "auto", "gpu", "xpu", "cpu")
		}
	}
	if spec.ElasticPolicy != nil {
		constrainTorchElastic(w, c, spec)
	}
}

func constrainTorchElastic(w *workload.Workload, c constraints, spec *kubeflow.PyTorchJobSpec) {
	policy := spec.ElasticPolicy
	c.needRole(string(kubeflow.PyTorchJobReplicaTypeWorker), elasticNeedsWorkers)
	if policy.NProcPerNode != nil && spec.NprocPerNode != nil {
		c.forbid(elasticField.Child("nProcPerNode"), "spec.nprocPerNode replaces this; keep that one")
	}
	if policy.RDZVConf != nil && len(policy.RDZVConf) == 0 {
		c.forbid(elasticField.Child("rdzvConf"), "the controller fails on an empty list; remove it")
	}
	if w.Elastic != nil && w.Elastic.Autoscaled {
		c.Children = append(c.Children, constraint.Child{
			Object:  &autoscalingv2.HorizontalPodAutoscaler{Spec: autoscalingv2.HorizontalPodAutoscalerSpec{Metrics: policy.Metrics}},
			Context: "in the autoscaler made from this",
			Origins: []constraint.Origin{{Field: "spec.metrics", Path: elasticField.Child("metrics")}},
		})
	}
}

func constrainPaddleJob(c constraints, spec *kubeflow.PaddleJobSpec) {
	if policy := spec.ElasticPolicy; policy != nil && policy.MinReplicas == nil && policy.MaxReplicas == nil {
		c.needRole(string(kubeflow.PaddleJobReplicaTypeWorker), elasticNeedsWorkers)
	}
}
