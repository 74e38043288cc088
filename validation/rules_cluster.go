package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

// clusterRules lists the rules that need facts about the cluster.
func clusterRules() []Rule {
	return []Rule{
		{
			ID: "gang-backend", Severity: v1alpha1.SeverityError, check: onThisCluster(checkGangBackend),
			Summary: "The workload would get a gang, but the back end's PodGroup CRD is not installed.",
			Remedy:  "Install the gang scheduler, name another back end, or turn the gang off.",
		},
		{
			ID: "gang-fit", Severity: v1alpha1.SeverityWarning, check: onNodes(checkGangFit),
			Summary: "The matching nodes, even if empty, are too few for the pods that must run together.",
			Remedy:  "Ask for fewer or smaller pods, set muster.dev/min-available, turn the gang off, or add nodes.",
		},
		{
			ID: "node-selector", Severity: v1alpha1.SeverityWarning, check: onNodes(checkNodeSelector),
			Summary: "No node matches a pod's node name, node selector and required node affinity.",
			Remedy:  "Correct the selector, or add such nodes.",
		},
		{
			ID: "node-taint", Severity: v1alpha1.SeverityWarning, check: onNodes(checkNodeTaint),
			Summary: "A taint keeps a pod off every node that could hold it.",
			Remedy:  "Add a toleration, or select other nodes.",
		},
		{
			ID: "pod-fit", Severity: v1alpha1.SeverityWarning, check: onNodes(checkPodFit),
			Summary: "No matching node, even if empty, could hold a pod.",
			Remedy:  "Lower the pod's requests, or select or add larger nodes.",
		},
		{
			ID: "priority-class", Severity: v1alpha1.SeverityWarning, check: online(checkPriorityClass),
			Summary: "A priority class does not exist.",
			Remedy:  "Correct the name, or create the PriorityClass.",
		},
		{
			ID: "queue-state", Severity: v1alpha1.SeverityWarning, check: online(checkQueueState),
			Summary: "The workload's queue, in the gang scheduler or in Kueue, is missing or closed.",
			Remedy:  "Name another queue, or have this one created or opened.",
		},
		{
			ID: "resource-quota", Severity: v1alpha1.SeverityWarning, check: onThisCluster(checkResourceQuota),
			Summary: "A pod, or the pods that must run together, need more than a ResourceQuota allows in all.",
			Remedy:  "Ask for less, or have the quota raised.",
		},
		{
			ID: "runtime-class", Severity: v1alpha1.SeverityWarning, check: onThisCluster(checkRuntimeClass),
			Summary: "A runtime class does not exist.",
			Remedy:  "Correct the name, or create the RuntimeClass.",
		},
		{
			ID: "topology-fit", Severity: v1alpha1.SeverityWarning, check: onNodes(checkTopologyFit),
			Summary: "No topology domain could hold a group, or too few could for the gang's groups.",
			Remedy:  "Name a wider topology label, make the groups smaller or fewer, or add nodes.",
		},
		{
			ID: "topology-label", Severity: v1alpha1.SeverityWarning, check: onNodes(checkTopologyLabel),
			Summary: "No node that could hold a pod has the topology label that places it.",
			Remedy:  "Correct the label's key, or label the nodes.",
		},
	}
}

// online keeps a rule silent offline.
func online(check func(*subject) field.ErrorList) func(*subject) field.ErrorList {
	return func(s *subject) field.ErrorList {
		if s.cluster == nil {
			return nil
		}
		return check(s)
	}
}

// onThisCluster also keeps it silent about pods that will run elsewhere.
func onThisCluster(check func(*subject) field.ErrorList) func(*subject) field.ErrorList {
	return online(func(s *subject) field.ErrorList {
		if s.Status.ManagedBy == kueue.MultiCluster {
			return nil
		}
		return check(s)
	})
}

// onNodes also keeps it silent without nodes to judge by.
func onNodes(check func(*subject, *outlook) field.ErrorList) func(*subject) field.ErrorList {
	return onThisCluster(func(s *subject) field.ErrorList {
		if o := s.foresee(); o.nodes != nil {
			return check(s, o)
		}
		return nil
	})
}
