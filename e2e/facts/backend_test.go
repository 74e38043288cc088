package facts_test

import (
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// This is the first test, and not a parallel one, so no other has installed the scheduler.
func TestAGangIsRefusedUntilItsCRDIsInstalled(t *testing.T) {
	s := site{t, c.Namespace(t)}
	gang := job{pods: 2, limits: wholeHost, annotations: asGang}.alone()

	const want = "the gang back end scheduler-plugins needs the CRD podgroups.scheduling.x-k8s.io (v1alpha1), which is not installed"
	if err := c.Create(t, s.name, s.document(gang)).Err; err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %s", err, want)
	}
	shards := c.Create(t, s.name, s.document(job{pods: 2, limits: wholeHost}.alone()), cluster.DryRun)
	if shards.Err != nil || len(shards.Warnings) > 0 {
		t.Fatalf("a Job without a gang, on a cluster without nodes: %v, %q", shards.Err, shards.Warnings)
	}

	withScheduler(t)
	c.Create(t, s.name, s.document(gang), cluster.DryRun).Must(t) // At the first attempt.
	s.addHosts(2, "a")
	s.runs(gang, 2)
}
