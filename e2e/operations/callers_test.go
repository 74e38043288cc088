package operations

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const clientName = "kube-apiserver-webhook-client"

// clientDir holds what makes the API server show Muster a certificate, once it is asked for one.
var clientDir = must(os.MkdirTemp("", "muster-client-"))

func writeClientCertificate() error {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	certificate := must(certutil.NewSelfSignedCACert(certutil.Config{CommonName: clientName}, key))
	kubeconfig := fmt.Sprintf("{apiVersion: v1, kind: Config, users: [{name: %s, user: {client-certificate: tls.crt, client-key: tls.key}}]}", serviceHost)
	admission := fmt.Sprintf(`
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
  - name: MutatingAdmissionWebhook
    configuration: &webhooks {apiVersion: apiserver.config.k8s.io/v1, kind: WebhookAdmissionConfiguration, kubeConfigFile: %q}
  - name: ValidatingAdmissionWebhook
    configuration: *webhooks
`, filepath.Join(clientDir, "kubeconfig"))
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(clientDir, name), content, 0o600)
	}
	return errors.Join(
		write("tls.crt", must(certutil.EncodeCertificates(certificate))), write("tls.key", must(keyutil.MarshalPrivateKeyToPEM(key))),
		write("kubeconfig", []byte(kubeconfig)), write("admission.yaml", []byte(admission)),
	)
}

func TestOnlyTheAPIServerIsAnsweredOnceItsCAIsKnown(t *testing.T) {
	install(t, "--set-file=webhook.clientCA="+filepath.Join(clientDir, "tls.crt"), "--set=webhook.clientNames={"+clientName+"}")
	job := newJob(servedNamespace(t))
	check(t, admitWithPod(t.Context(), job))

	roots := must(certutil.NewPoolFromBytes(must(caBundle(t.Context()))))
	anonymous := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: serviceHost}}}
	for _, r := range node.ready() {
		response, err := anonymous.Post("https://"+r.webhook.String()+"/validate/policies", "application/json", strings.NewReader("{}"))
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("a caller without a certificate gets %s", response.Status)
		}
	}
}
