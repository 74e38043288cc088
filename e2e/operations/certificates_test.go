package operations

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"testing"

	cmv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	cmmeta "github.com/cert-manager/cert-manager/pkg/apis/meta/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/muster-dev/muster/e2e/cluster"
)

// servedCertificates returns each ready replica's certificate, verified by the current caBundle.
func servedCertificates(ctx context.Context) (served []*x509.Certificate, err error) {
	bundle, err := caBundle(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range node.ready() {
		leaf, err := r.certificate(ctx, bundle)
		if err != nil {
			return nil, err
		}
		served = append(served, leaf)
	}
	return served, nil
}

// awaitRenewal calls cause, and waits until both replicas serve new certificates.
func awaitRenewal(t *testing.T, cause func()) {
	t.Helper()
	before, err := servedCertificates(t.Context())
	check(t, err)
	cause()
	cluster.WaitFor(t, "both replicas serve a new certificate", func(ctx context.Context) error {
		now, err := servedCertificates(ctx)
		if err != nil {
			return err
		}
		if renewed := slices.DeleteFunc(now, func(leaf *x509.Certificate) bool { return slices.ContainsFunc(before, leaf.Equal) }); len(renewed) != 2 {
			return fmt.Errorf("%d do", len(renewed))
		}
		return nil
	})
}

// rotateCA deletes the Secret, and waits until the caBundle holds a new CA and nothing else.
func rotateCA(t *testing.T) {
	t.Helper()
	before := must(certutil.ParseCertsPEM(must(caBundle(t.Context()))))
	check(t, c.Client.Delete(t.Context(), secretNamed("muster-ca")))
	cluster.WaitFor(t, "only a new CA is trusted", func(ctx context.Context) error {
		bundle, err := caBundle(ctx)
		if err != nil {
			return err
		}
		if now := must(certutil.ParseCertsPEM(bundle)); len(now) != 1 || slices.ContainsFunc(before, now[0].Equal) {
			return fmt.Errorf("%d CAs are", len(now))
		}
		return nil
	})
}

func secretNamed(name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}}
}

func TestWipedCABundlesAreRestored(t *testing.T) {
	install(t)
	namespace := servedNamespace(t)
	before := must(caBundle(t.Context()))
	c.Kubectl("patch", "mutatingwebhookconfiguration/00-muster-workloads", "mutatingwebhookconfiguration/zz-muster-pods",
		"validatingwebhookconfiguration/muster", "--type=json", `--patch=[{"op":"remove","path":"/webhooks/0/clientConfig/caBundle"}]`).Must(t)

	cluster.WaitFor(t, "the same CA is back, and all three webhooks work", func(ctx context.Context) error {
		if now, err := caBundle(ctx); err != nil || !slices.Equal(now, before) {
			return errors.Join(err, fmt.Errorf("the caBundle is %q", now))
		}
		return admitWithPod(ctx, suspendedJob(namespace))
	})
}

func TestUsersOwnCertificateIsReloaded(t *testing.T) {
	// Each of these is a certificate followed by its CA.
	first, firstKey, err := certutil.GenerateSelfSignedCertKey(serviceHost, nil, nil)
	check(t, err)
	second, secondKey, err := certutil.GenerateSelfSignedCertKey(serviceHost, nil, nil)
	check(t, err)
	secret := secretNamed("own-tls")
	install(t) // Self-managed, as a user who follows the docs would start.
	t.Cleanup(func() { uninstall(t) })

	for _, source := range []struct {
		values string
		write  func(t *testing.T)
	}{
		{"certificates.source=secret,certificates.secretName=own-tls", func(t *testing.T) { check(t, c.Client.Update(t.Context(), secret)) }},
		{"certificates.source=files,certificates.volume.secret.secretName=own-tls", func(t *testing.T) {
			for _, r := range node.ready() {
				check(t, writeVolume(r.pod, secret.Data))
			}
		}},
	} {
		t.Run(source.values, func(t *testing.T) {
			secret.ResourceVersion, secret.Data = "", map[string][]byte{"tls.crt": first, "tls.key": firstKey}
			check(t, c.Client.Create(t.Context(), secret))
			defer func() { check(t, c.Client.Delete(t.Context(), secret)) }()
			install(t, "--force-conflicts", "--set="+source.values, "--set-literal=certificates.caBundle="+string(first)+string(second))

			withoutFailures(t, servedNamespace(t), func() {
				secret.Data["tls.crt"] = second
				source.write(t)
				for _, r := range node.ready() {
					r.awaitLog(t, "private key does not match public key")
				}
				secret.Data["tls.key"] = secondKey
				awaitRenewal(t, func() { source.write(t) })
			})
		})
	}
}

func TestSelfManagedRenewalAndRotationFailNoRequest(t *testing.T) {
	install(t, "--set=extraArgs={--cert-validity=18s,--ca-overlap=4s}")
	withoutFailures(t, servedNamespace(t), func() {
		rotateCA(t)
		awaitRenewal(t, func() {}) // By age alone.
	})
}

// forceRenewal does what "cmctl renew" does.
func forceRenewal(t *testing.T) {
	t.Helper()
	cluster.WaitFor(t, "the Certificate is marked for renewal", func(ctx context.Context) error {
		var certificate cmv1.Certificate
		if err := c.Client.Get(ctx, muster, &certificate); err != nil {
			return err
		}
		certificate.Status.Conditions = append(certificate.Status.Conditions, cmv1.CertificateCondition{
			Type: cmv1.CertificateConditionIssuing, Status: cmmeta.ConditionTrue, Reason: "ManuallyTriggered", LastTransitionTime: new(metav1.Now()),
		})
		return c.Client.Status().Update(ctx, &certificate)
	})
}

func TestCertManager(t *testing.T) {
	uninstall(t)
	t.Cleanup(func() { uninstall(t) })

	t.Run("a replica without a certificate is unready and logs the reason", func(t *testing.T) {
		apply(t, chart, "--set=certificates.source=cert-manager,certificates.issuerRef.name=absent")
		var waiting *replica
		cluster.WaitFor(t, "a replica starts", func(context.Context) error {
			for _, waiting = range node.all() {
				if slices.Contains(waiting.pod.Spec.Containers[0].Args, "--cert-source=cert-manager") {
					return nil
				}
			}
			return errors.New("none has")
		})
		waiting.awaitLog(t, "Issuing=True (DoesNotExist: ")
		if _, err := get(t.Context(), waiting.health, "/readyz"); err == nil {
			t.Error("it is ready")
		}
	})
	t.Run("a forced renewal fails no request", func(t *testing.T) {
		install(t, "--set=certificates.source=cert-manager")
		withoutFailures(t, servedNamespace(t), func() { awaitRenewal(t, func() { forceRenewal(t) }) })
	})
	t.Run("Muster can neither read the CA's key nor edit its webhooks", func(t *testing.T) {
		wantRights(t, home, map[string]bool{"get secrets/muster-tls": true, "patch secrets/muster-tls": false, "get secrets/muster-issuer": false})
		wantRights(t, "", map[string]bool{"patch mutatingwebhookconfigurations.admissionregistration.k8s.io/zz-muster-pods": false})
	})
}
