package namespace

import (
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
)

var missingClaimRule = validation.Rule{
	ID: "missing-claim", Severity: validation.Warning, Check: missing(podspec.Claim, "no pod gets a node"),
	Summary: "A PersistentVolumeClaim of the pods does not exist.",
	Remedy:  "Create it, or correct the name.",
}
