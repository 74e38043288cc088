package annotations

import "github.com/muster-dev/muster/validation"

var auditRule = validation.Rule{
	ID: validation.RuleAudit, Severity: validation.Warning,
	Summary: "A policy in Audit mode would have set this.",
	Remedy:  "Nothing yet. The value applies to new workloads once the policy is enforced.",
}
