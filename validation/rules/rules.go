// Package rules lists the built-in rules. Each is one file, in the folder of its subject.
package rules

import (
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules/annotations"
	"github.com/muster-dev/muster/validation/rules/cluster"
	"github.com/muster-dev/muster/validation/rules/gang"
	"github.com/muster-dev/muster/validation/rules/launcher"
	"github.com/muster-dev/muster/validation/rules/limits"
	"github.com/muster-dev/muster/validation/rules/namespace"
	"github.com/muster-dev/muster/validation/rules/setup"
	"github.com/muster-dev/muster/validation/rules/spec"
	"github.com/muster-dev/muster/validation/rules/tpu"
)

// Builtin returns every built-in rule.
func Builtin() validation.RuleSet {
	return validation.NewRuleSet(spec.Rules(), annotations.Rules(), gang.Rules(), tpu.Rules(), launcher.Rules(), cluster.Rules(), namespace.Rules(), setup.Rules(), limits.Rules())
}
