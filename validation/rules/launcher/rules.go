// Package launcher finds jobs whose pods all start, and which then hang or crash on their command line. An image may
// hold anything under the name torchrun, so every rule is a warning.
package launcher

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		commandOneWordRule, commandSplitScriptRule, addressRule, hostfileRule, nodesRule, parallelismRule, processesRule, rankRule,
		rendezvousRule, slotsRule, variableOrderRule, variableUndefinedRule, variableUnexpandedRule,
	}
}
