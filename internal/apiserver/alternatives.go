package apiserver

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// union is a place in a pod that holds one of several fields. Kubernetes adds to these over time.
type union struct {
	// complaint starts the error about a union that is empty.
	complaint string
	members   []string
}

// Each list of members ends with the plain fields beside them, which are no newer either.
var unions = []union{
	{"must specify one of: `fieldRef`", []string{"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"}},
	{"must specify one of: `configMapRef`", []string{"configMapRef", "secretRef", "prefix"}},
	{"must specify one of: `resourceClaimName`", []string{"resourceClaimName", "resourceClaimTemplateName", "name"}},
	{"must specify one of: `podGroupName`", []string{"podGroupName"}},
	{"one of fieldRef and resourceFieldRef", []string{"fieldRef", "resourceFieldRef", "path", "mode"}},
	{"must specify a handler type", []string{
		"exec", "httpGet", "tcpSocket", "grpc", "sleep",
		"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold", "terminationGracePeriodSeconds",
	}},
}

// Alternatives returns the fields that we know at the error's place, if the error is that it holds none
// of them, and otherwise nil. A field that is newer than our Go types causes such an error.
func Alternatives(err *field.Error) []string {
	for _, u := range unions {
		if strings.HasPrefix(err.Detail, u.complaint) {
			return u.members
		}
	}
	return nil
}
