package review

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// serve starts a server on loopback, and returns the certificate by which the API server will know it.
func serve(handler http.Handler) (server *httptest.Server, authority []byte, err error) {
	certificate, err := NewCertificate()
	if err != nil {
		return nil, nil, err
	}
	pair, err := tls.X509KeyPair(certificate.Cert, certificate.Key)
	if err != nil {
		return nil, nil, err
	}
	server = httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	return server, certificate.Cert, nil
}

// webhook is called for every write in one namespace.
func webhook(url string, authority []byte, namespace string) registrationv1.MutatingWebhook {
	return registrationv1.MutatingWebhook{
		Name:         "recorder.example.com",
		ClientConfig: registrationv1.WebhookClientConfig{URL: &url, CABundle: authority},
		Rules: []registrationv1.RuleWithOperations{{
			Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
			Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"}, Scope: new(registrationv1.NamespacedScope)},
		}},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
		// The API server may call once more after the server has stopped.
		FailurePolicy:           new(registrationv1.Ignore),
		SideEffects:             new(registrationv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
	}
}
