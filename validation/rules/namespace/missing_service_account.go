package namespace

import (
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
)

var missingServiceAccountRule = validation.Rule{
	ID: "missing-service-account", Severity: validation.Warning, Check: missing(podspec.ServiceAccount, "no pod is created"),
	Summary: "The pods' ServiceAccount does not exist.",
	Remedy:  "Create it, or correct the name.",
}
