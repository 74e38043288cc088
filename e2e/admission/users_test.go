package admission

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const (
	createJobs    = `{apiGroups: [batch], resources: [jobs], verbs: [create]}`
	createJobSets = `{apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [create]}`
)

// userWith returns the option of sending as a user whose only rights are the given RBAC rules.
func userWith(t *testing.T, ns, user string, rules ...string) cluster.SendOption {
	t.Helper()
	// The right to list ConfigMaps is there to show when the binding has taken effect.
	c.Create(t, ns, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: %[1]s}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [list]}, %[2]s]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %[1]s}
subjects: [{kind: User, name: %[1]s}]
`, user, strings.Join(rules, ", "))).Must(t)

	as := c.ClientAs(t, user)
	cluster.WaitFor(t, user+" has its rights", func(ctx context.Context) error {
		return as.List(ctx, &corev1.ConfigMapList{}, client.InNamespace(ns))
	})
	return cluster.Through(as)
}
