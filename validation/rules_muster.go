package validation

// musterRules lists the rules about Muster's own annotations, and about policies.
func musterRules() []Rule {
	return nil
}

// Rules whose findings come from defaulting.
const (
	RuleAudit          = "audit"
	RuleDefaultSkipped = "default-skipped"
	RulePlanSize       = "plan-size"
)
