package validation

// WorkloadRules lets tests tell these rules from the rest.
var WorkloadRules = workloadRules
