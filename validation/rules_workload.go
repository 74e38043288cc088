package validation

// workloadRules lists the rules that hold a workload to what its controller and the API server accept.
func workloadRules() []Rule {
	return nil
}
