// Package tpu holds the rules about TPU slices.
package tpu

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		tpuChipsRule, tpuGenerationRule, tpuHostListRule, tpuHostsRule, tpuNumberingRule, tpuSliceUseRule, tpuTopologyRule,
	}
}
