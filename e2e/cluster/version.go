package cluster

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
)

// SkipBefore skips a test on a Kubernetes that is older than a release, such as "1.36".
func (c *Cluster) SkipBefore(t testing.TB, release, reason string) {
	t.Helper()
	server, err := c.Clientset.Discovery().ServerVersion()
	must(t, err)
	if version.MustParseGeneric(server.GitVersion).LessThan(version.MustParseGeneric(release)) {
		t.Skipf("before Kubernetes %s, %s", release, reason)
	}
}
