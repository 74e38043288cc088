// Package cluster holds the rules that need facts about the cluster. They are silent without those.
package cluster

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		gangBackendRule, gangFitRule, nodeSelectorRule, nodeTaintRule, podFitRule, priorityClassRule, queueStateRule,
		resourceQuotaRule, runtimeClassRule, topologyFitRule, topologyLabelRule,
	}
}
