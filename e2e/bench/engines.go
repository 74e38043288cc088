package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
	"github.com/muster-dev/muster/e2e/tools"
)

const (
	gatekeeperDir       = "e2e/bench/peers/gatekeeper"
	gatekeeperModule    = "github.com/open-policy-agent/gatekeeper/v3"
	gatekeeperNamespace = "gatekeeper-system"

	kyvernoDir    = "e2e/bench/peers/kyverno"
	kyvernoModule = "github.com/kyverno/kyverno"
)

var (
	gatekeeperTool = tools.Pinned("gatekeeper", gatekeeperDir, gatekeeperModule)
	kyvernoTool    = tools.Pinned("kyverno", kyvernoDir, kyvernoModule+"/cmd/kyverno")
)

// startGatekeeper splits the work between two processes, as Gatekeeper's own manifest does. Only
// the one that serves the webhooks is measured.
func (l *lab) startGatekeeper(ctx context.Context) (side, error) {
	if err := l.installShipped(ctx, gatekeeperTool, gatekeeperModule, "deploy/gatekeeper.yaml"); err != nil {
		return side{}, err
	}
	// Gatekeeper's metrics cannot be turned off, and its Prometheus port is on all interfaces. So
	// it is told to push them, once a day, to a server of ours that drops them.
	sink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	l.cleanups = append(l.cleanups, sink.Close)
	address := cluster.FreeAddress()
	start := func(name string, args ...string) (usage.Process, error) {
		if err := errors.Join(l.ensureNamespace(ctx, gatekeeperNamespace), l.ensure(ctx, gatekeeperPod(name))); err != nil {
			return 0, err
		}
		return l.spawn(ctx, name, gatekeeperTool, append(args,
			"--host="+review.Host, "--health-addr="+cluster.FreeAddress().String(), "--cert-dir="+l.dir,
			"--metrics-backend=opentelemetry", "--otlp-endpoint="+sink.Listener.Addr().String(), "--otlp-metric-interval=24h",
			"--disable-cert-rotation", "--disable-opa-builtin={http.send}", "--logtostderr",
		), "KUBECONFIG="+l.Kubeconfig, "POD_NAMESPACE="+gatekeeperNamespace, "POD_NAME="+name)
	}
	if _, err := start("gatekeeper-audit", "--operation=audit", "--audit-interval=0", "--api-cache-dir="+filepath.Join(l.dir, "audit"),
		"--operation=generate", "--operation=status", "--operation=mutation-status", fmt.Sprint("--port=", cluster.FreeAddress().Port())); err != nil {
		return side{}, err
	}
	process, err := start("gatekeeper", "--operation=webhook", "--operation=mutation-webhook", fmt.Sprint("--port=", address.Port()))
	if err != nil {
		return side{}, err
	}
	endpoint, err := review.NewEndpoint(address, review.Host, l.certificate.Cert)
	paths := map[step][]string{defaulting: {"/v1/mutate"}, validation: {"/v1/admit"}}
	return side{process: process, endpoint: endpoint, kind: kindJobSet, paths: paths}, errors.Join(err, l.createPolicies(ctx, gatekeeperDir))
}

// gatekeeperPod is the pod that a process takes itself to be, and reports its status under.
// Gatekeeper's namespace admits only pods of the restricted profile.
func gatekeeperPod(name string) *corev1.Pod {
	pod := payload.OtherPod(gatekeeperNamespace, 0)
	pod.Name = name
	pod.Spec.Containers[0].SecurityContext = &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false), RunAsNonRoot: new(true),
		Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	return pod
}

// startKyverno runs the admission controller alone, without the reports that it would write for
// each review. Kyverno makes its own certificate, and registers its own webhooks.
func (l *lab) startKyverno(ctx context.Context) (s side, err error) {
	if err := l.installShipped(ctx, kyvernoTool, kyvernoModule, "config/install-latest-testing.yaml"); err != nil {
		return side{}, err
	}
	// First, so that the webhooks which Kyverno registers name every policy from the start.
	if err := l.createPolicies(ctx, kyvernoDir); err != nil {
		return side{}, err
	}
	address := cluster.FreeAddress()
	process, err := l.spawn(ctx, "kyverno", kyvernoTool, []string{
		"--kubeconfig=" + l.Kubeconfig, "--serverIP=" + address.String(),
		"--webhookServerHost=" + review.Host, fmt.Sprint("--webhookServerPort=", address.Port()),
		"--metricsHost=" + review.Host, fmt.Sprint("--metricsPort=", cluster.FreeAddress().Port()), "--controllerRuntimeMetricsAddress=0",
		"--caSecretName=kyverno-ca", "--tlsSecretName=kyverno-tls",
		"--admissionReports=false", "--enableReporting=", "--omitEvents=PolicyApplied,PolicySkipped",
		// These are its defaults. Otherwise it could call on Sigstore, or on a cloud's metadata service.
		"--enableTuf=false", "--registryCredentialHelpers=",
	},
		"KYVERNO_NAMESPACE=kyverno", "KYVERNO_SERVICEACCOUNT_NAME=kyverno-admission-controller", "KYVERNO_ROLE_NAME=kyverno:admission-controller",
		"KYVERNO_DEPLOYMENT=kyverno-admission-controller", "KYVERNO_POD_NAME=kyverno", "INIT_CONFIG=kyverno", "METRICS_CONFIG=kyverno-metrics")
	if err != nil {
		return side{}, err
	}
	err = cluster.Poll(ctx, "its webhooks are registered", func(ctx context.Context) (err error) {
		s, err = l.registered(ctx, "kyverno-resource-", "jobsets")
		return err
	})
	s.process, s.kind = process, kindJobSet
	return s, err
}

// installShipped creates what a peer's own manifest has for a process outside the cluster.
func (l *lab) installShipped(ctx context.Context, tool tools.Tool, module, manifest string) error {
	source, err := tool.Source(ctx, module)
	if err != nil {
		return err
	}
	path := filepath.Join(source, manifest)
	objects, err := cluster.ReadManifests(path)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if slices.Contains([]string{"Namespace", "ConfigMap", "ClusterRole"}, object.GetKind()) {
			err = errors.Join(err, l.ensure(ctx, object))
		}
	}
	return errors.Join(err, l.CreateCRDs(ctx, path))
}

// createPolicies creates a peer's rules and defaults. It waits for each object's kind, since
// Gatekeeper makes those of its constraints.
func (l *lab) createPolicies(ctx context.Context, dir string) error {
	path, err := inCheckout(dir)
	if err != nil {
		return err
	}
	objects, err := cluster.ReadManifests(path)
	if err != nil {
		return err
	}
	for _, object := range objects {
		what := fmt.Sprintf("%s %s is created", object.GetKind(), object.GetName())
		if err := cluster.Poll(ctx, what, func(ctx context.Context) error { return l.ensure(ctx, object) }); err != nil {
			return err
		}
	}
	return nil
}
