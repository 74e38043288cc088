// Package operations tests Muster as an operator meets it: installed by the real helm, rolled by the
// real Deployment controller, and run from its image. A cluster has one release, so the tests
// that need it run one after another.
package operations

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	cmv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	appsv1 "k8s.io/api/apps/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const (
	chart     = "../../deploy/chart"
	manifests = "../../deploy/manifests"
	home      = "muster-system"
	account   = "system:serviceaccount:" + home + ":muster"
)

// muster is the key of the Deployment, the Service, the Lease and the Certificate.
var muster = client.ObjectKey{Namespace: home, Name: "muster"}

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.CertManager},
	Nodes:      []cluster.Node{{Name: "node-0"}, {Name: "node-1"}},
	APIServerFlags: []string{
		"--audit-log-path=-", "--audit-policy-file=" + must(filepath.Abs("testdata/audit.yaml")),
		"--admission-control-config-file=" + filepath.Join(clientDir, "admission.yaml"),
	},
	NoMuster: true,
})

func TestMain(m *testing.M) {
	utilruntime.Must(cmv1.AddToScheme(cluster.Scheme))
	utilruntime.Must(writeClientCertificate())
	code := c.Run(m)
	utilruntime.Must(os.RemoveAll(clientDir))
	os.Exit(code)
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// installed are the helm arguments of the current release, or nil.
var installed []string

// install brings the release to the test values and these flags, and waits for the rollout.
func install(t *testing.T, flags ...string) {
	t.Helper()
	apply(t, chart, flags...)
	awaitRollout(t)
}

// apply runs helm, unless the release is already as wanted, and does not wait.
func apply(t *testing.T, chart string, flags ...string) {
	t.Helper()
	node.start(t)
	args := append([]string{"upgrade", "--install", "muster", chart, "--namespace", home, "--reset-values", "--values=testdata/values.yaml"}, flags...)
	if !slices.Equal(args, installed) {
		installed = nil
		c.Helm(args...).Must(t)
		installed = args
	}
}

func uninstall(t *testing.T) {
	t.Helper()
	installed = nil
	c.Helm("uninstall", "muster", "--namespace", home, "--ignore-not-found").Must(t)
	cluster.WaitFor(t, "no replica is left", func(context.Context) error { return node.serving(0) })
}

func awaitRollout(t *testing.T) {
	t.Helper()
	cluster.WaitFor(t, "the Deployment has rolled out", func(ctx context.Context) error {
		var d appsv1.Deployment
		if err := c.Client.Get(ctx, muster, &d); err != nil {
			return err
		}
		want, s := *d.Spec.Replicas, d.Status
		if s.ObservedGeneration != d.Generation || s.Replicas != want || s.UpdatedReplicas != want || s.ReadyReplicas != want {
			return fmt.Errorf("%d replicas, %d updated, %d ready", s.Replicas, s.UpdatedReplicas, s.ReadyReplicas)
		}
		return node.serving(int(want))
	})
}
