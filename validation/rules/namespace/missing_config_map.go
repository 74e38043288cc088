package namespace

import (
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
)

var missingConfigMapRule = validation.Rule{
	ID: "missing-config-map", Severity: validation.Warning, Check: missing(podspec.ConfigMap, "the pods do not start"),
	Summary: "A ConfigMap that the pods need, or a key in it, does not exist. Only `check --cluster` looks.",
	Remedy:  "Create it, correct the name, or mark the reference `optional`.",
}
