package validation

// musterRules lists the rules about Muster's own annotations, and about policies.
func musterRules() []Rule {
	return nil
}
