package cluster

import (
	"context"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/e2e/tools"
)

// installation is what deploy/manifests say about running Muster.
type installation struct {
	service    types.NamespacedName
	kubeconfig string
	args, env  []string
}

// Muster is one replica of "muster serve". Stop and Kill end it, and Start runs it again at the
// same addresses.
type Muster struct {
	*Process
	WebhookAddress, HealthAddress, MetricsAddress netip.AddrPort

	cluster *Cluster
	name    string
	unroute func()
}

func (c *Cluster) buildMuster(ctx context.Context) (string, error) {
	binary := &c.musterBinary
	binary.Do(func() { binary.path, binary.err = tools.Muster(ctx, c.options.Progress) })
	return binary.path, binary.err
}

// installMuster creates all of deploy/manifests but the Deployment, whose part a process plays.
func (c *Cluster) installMuster(ctx context.Context) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	objects, err := ReadManifests(filepath.Join(root, "deploy", "manifests"))
	if err != nil {
		return err
	}
	deployments, err := ofKind[appsv1.Deployment](objects, "Deployment")
	if err != nil {
		return err
	}
	webhooks, err := ofKind[admissionv1.MutatingWebhookConfiguration](objects, "MutatingWebhookConfiguration")
	if err != nil {
		return err
	}
	if len(deployments) != 1 || len(webhooks) == 0 {
		return fmt.Errorf("deploy/manifests has %d Deployments and %d mutating webhook configurations", len(deployments), len(webhooks))
	}
	namespace, pod := deployments[0].Namespace, deployments[0].Spec.Template.Spec
	if err := c.createAllButDeployment(ctx, namespace, objects); err != nil {
		return err
	}
	service := webhooks[0].Webhooks[0].ClientConfig.Service
	c.muster = installation{service: types.NamespacedName{Namespace: service.Namespace, Name: service.Name}, args: pod.Containers[0].Args}
	for _, variable := range pod.Containers[0].Env {
		if variable.ValueFrom == nil {
			c.muster.env = append(c.muster.env, variable.Name+"="+variable.Value)
		}
	}
	if c.muster.kubeconfig, err = c.ServiceAccountKubeconfig(ctx, namespace, pod.ServiceAccountName); err != nil {
		return err
	}
	return c.createNamespace(ctx, probeNamespace, true)
}

func (c *Cluster) createAllButDeployment(ctx context.Context, namespace string, objects []*unstructured.Unstructured) error {
	if err := c.ensure(ctx, &corev1.Namespace{ObjectMeta: named("", namespace)}); err != nil {
		return err
	}
	for _, object := range objects {
		if object.GetKind() == "Deployment" {
			continue
		}
		if err := apply(ctx, c.Client, object); err != nil {
			return fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	crds, err := ofKind[apiextensionsv1.CustomResourceDefinition](objects, "CustomResourceDefinition")
	if err != nil {
		return err
	}
	return c.awaitServed(ctx, crds)
}

func (c *Cluster) newMuster(name string) *Muster {
	return &Muster{
		cluster: c, name: name, unroute: func() {},
		WebhookAddress: FreeAddress(), HealthAddress: FreeAddress(), MetricsAddress: FreeAddress(),
	}
}

// Start runs the replica again, and waits until the API server reaches it. It stops the replica
// first if that is running. The flags follow Options.MusterFlags, for this run only.
func (m *Muster) Start(t testing.TB, flags ...string) {
	t.Helper()
	must(t, m.Restart(contextOf(t), flags...))
}

// Restart is [Muster.Start] for a caller that is not a test.
func (m *Muster) Restart(ctx context.Context, flags ...string) error {
	if m.Process != nil {
		m.Stop()
	}
	if err := m.start(ctx, flags); err != nil {
		return err
	}
	return Poll(ctx, "the API server reaches Muster", func(ctx context.Context) error {
		// A refusal, such as a test's policy may cause, is an answer too.
		if _, err := m.cluster.probe(ctx, probeNamespace); err != nil && !strings.Contains(err.Error(), "denied the request") {
			return err
		}
		return nil
	})
}

func (m *Muster) start(ctx context.Context, flags []string) error {
	c := m.cluster
	binary, err := c.buildMuster(ctx)
	if err != nil {
		return err
	}
	process, err := c.StartProcess(m.name, binary, slices.Concat(c.muster.args, []string{
		"--kubeconfig=" + c.muster.kubeconfig,
		"--namespace=" + c.muster.service.Namespace,
		"--webhook-address=" + m.WebhookAddress.String(),
		"--health-address=" + m.HealthAddress.String(),
		"--metrics-address=" + m.MetricsAddress.String(),
		// With these, a restart waits neither for a lease nor for endpoints to drain.
		"--leader-elect=false",
		"--drain-period=0s",
	}, c.options.MusterFlags, flags), c.muster.env...)
	if err != nil {
		return err
	}
	m.Process = process
	if err := process.await(ctx, answersOK("http://"+m.HealthAddress.String()+"/readyz")); err != nil {
		return err
	}
	m.unroute = c.Route(c.muster.service, m.WebhookAddress)
	return nil
}

// Stop takes the replica out of the Service, sends it SIGTERM and waits for its end.
func (m *Muster) Stop() {
	m.unroute()
	m.Process.Stop()
}

// Kill takes the replica out of the Service and ends it at once.
func (m *Muster) Kill() {
	m.unroute()
	m.Process.Kill()
}
