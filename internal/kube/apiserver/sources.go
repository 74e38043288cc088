package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/names"
)

// sourceComplaints start the errors about a place that must hold one of several fields, and holds none.
// Kubernetes adds such fields over time, and one that our Go types lack decodes as nothing.
var sourceComplaints = []string{"must specify one of:", "must specify a handler type", "one of fieldRef and resourceFieldRef"}

// knownKeys are the fields of all those places, and of the sources in them. Users mix these up.
var knownKeys = []string{
	"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef", "configMapRef", "secretRef",
	"configMap", "secret", "secretName", "fieldPath", "prefix", "name", "key", "value", "optional", "path", "mode", "defaultMode",
	"resourceClaimName", "resourceClaimTemplateName", "podGroupName",
	"exec", "httpGet", "tcpSocket", "grpc", "sleep", "command", "port",
	"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold", "terminationGracePeriodSeconds",
}

// LacksSource says whether the error is that a variable, probe, claim or the like has no source that we know.
func LacksSource(err *field.Error) bool {
	return slices.ContainsFunc(sourceComplaints, func(complaint string) bool { return strings.HasPrefix(err.Detail, complaint) })
}

// CouldBeSource says whether a key at such a place may be a newer source, and not a slip.
func CouldBeSource(key string) bool {
	return !slices.ContainsFunc(knownKeys, func(known string) bool { return names.Resembles(key, known) })
}
