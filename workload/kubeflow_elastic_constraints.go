package workload

import (
	"cmp"
	"strconv"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/muster-dev/muster/internal/constraint"
)

const elasticNeedsWorkers = "elasticPolicy counts its pods"

var elasticField = specField.Child("elasticPolicy")

func constrainPyTorchJob(w *Workload, c *constraints, spec *kubeflow.PyTorchJobSpec) {
	c.oneMaster(w, spec.PyTorchReplicaSpecs)
	if worker := w.Role(string(kubeflow.PyTorchJobReplicaTypeWorker)); worker != nil {
		c.narrow(worker, 1, constraint.Unbounded, noWorkers)
		if w.Role(string(kubeflow.PyTorchJobReplicaTypeMaster)) != nil {
			c.InitContainers = []constraint.InitContainer{{Role: worker.Name, Name: "init-pytorch"}}
		}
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

func constrainTorchElastic(w *Workload, c *constraints, spec *kubeflow.PyTorchJobSpec) {
	policy := spec.ElasticPolicy
	c.needRole(string(kubeflow.PyTorchJobReplicaTypeWorker), elasticNeedsWorkers)
	if policy.NProcPerNode != nil && spec.NprocPerNode != nil {
		c.forbid(elasticField.Child("nProcPerNode"), "spec.nprocPerNode replaces this; keep that one")
	}
	if policy.RDZVConf != nil && len(policy.RDZVConf) == 0 {
		c.forbid(elasticField.Child("rdzvConf"), "the controller fails on an empty list; remove it")
	}
	if c.Elastic = elasticRange(w, policy.MinReplicas, policy.MaxReplicas); c.Elastic == nil {
		return
	}
	c.Elastic.Binding, c.Elastic.Autoscaled = policy.Standalone == nil || !*policy.Standalone, policy.Metrics != nil
	if c.Elastic.Autoscaled {
		c.Children = append(c.Children, constraint.Child{
			Object:  &autoscalingv2.HorizontalPodAutoscaler{Spec: autoscalingv2.HorizontalPodAutoscalerSpec{Metrics: policy.Metrics}},
			Context: "in the autoscaler made from this",
			Origins: []constraint.Origin{{Field: "spec.metrics", Path: elasticField.Child("metrics")}},
		})
	}
}

func constrainPaddleJob(w *Workload, c *constraints, spec *kubeflow.PaddleJobSpec) {
	policy := spec.ElasticPolicy
	if policy == nil {
		return
	}
	if policy.MinReplicas == nil && policy.MaxReplicas == nil {
		c.needRole(string(kubeflow.PaddleJobReplicaTypeWorker), elasticNeedsWorkers)
		return
	}
	c.Elastic = elasticRange(w, policy.MinReplicas, policy.MaxReplicas)
}

// elasticRange takes a missing bound from the other, and both from the number of workers.
func elasticRange(w *Workload, least, most *int32) *constraint.Elastic {
	elastic := &constraint.Elastic{Path: elasticField, MinPath: elasticField.Child("minReplicas"), MaxPath: elasticField.Child("maxReplicas")}
	switch {
	case least == nil && most == nil:
		worker := w.Role("worker")
		if worker == nil || worker.Pods == 0 {
			return nil
		}
		return &constraint.Elastic{Path: elasticField, Min: worker.Pods, Max: worker.Pods, MinPath: elasticField, MaxPath: elasticField}
	case least == nil:
		elastic.MinPath = elastic.MaxPath
	case most == nil:
		elastic.MaxPath = elastic.MinPath
	}
	elastic.Min, elastic.Max = int64(*cmp.Or(least, most)), int64(*cmp.Or(most, least))
	return elastic
}
