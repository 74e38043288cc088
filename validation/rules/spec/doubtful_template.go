package spec

import "github.com/muster-dev/muster/validation"

var doubtfulTemplateRule = validation.Rule{
	ID: "doubtful-template", Severity: validation.Warning, Check: validation.EachTemplate((*validation.Subject).PodDoubts),
	Summary: "The API server would refuse the pod, unless its version drops the field, or an injector or a LimitRange supplies what is missing.",
	Remedy:  "Correct the field. Ignore the warning if you know that your cluster makes up for it.",
}
