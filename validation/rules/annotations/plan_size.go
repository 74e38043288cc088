package annotations

import "github.com/muster-dev/muster/validation"

var planSizeRule = validation.Rule{
	ID: validation.RulePlanSize, Severity: validation.Error,
	Summary: "Muster's plan does not fit beside the object's annotations, under the API server's limit of 256 KiB.",
	Remedy:  "Shorten the annotations, or use server-side apply, which stores no copy of the manifest. Split a workload of hundreds of roles.",
}
