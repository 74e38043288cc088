package server

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	certutil "k8s.io/client-go/util/cert"
)

func selfSigned(t *testing.T, name string) *x509.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	certificate, err := certutil.NewSelfSignedCACert(certutil.Config{CommonName: name}, key)
	check(t, err)
	return certificate
}

func writeCAs(t *testing.T, file string, authorities ...*x509.Certificate) {
	t.Helper()
	bundle, err := certutil.EncodeCertificates(authorities...)
	check(t, err, os.WriteFile(file, bundle, 0o600))
}

func call(c *callers, chain ...*x509.Certificate) *httptest.ResponseRecorder {
	request, recorder := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
	request.TLS = &tls.ConnectionState{PeerCertificates: chain}
	c.guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(recorder, request)
	return recorder
}

func TestOnlyTheNamedCallerIsAnswered(t *testing.T) {
	apiServer, node, stranger := selfSigned(t, "api"), selfSigned(t, "node"), selfSigned(t, "api")
	o := callerOptions{caFile: filepath.Join(t.TempDir(), "ca.crt"), names: []string{"api"}}
	writeCAs(t, o.caFile, apiServer, node)
	c, err := o.newCallers()
	check(t, err)

	if got := call(c, apiServer); got.Code != http.StatusOK {
		t.Errorf("the API server gets %d: %s", got.Code, got.Body)
	}
	for want, chain := range map[string][]*x509.Certificate{"no client certificate": nil, `is for "node"`: {node}, "unknown authority": {stranger, apiServer}} {
		if got := call(c, chain...); got.Code != http.StatusForbidden || !strings.Contains(got.Body.String(), want) {
			t.Errorf("got %d: %s, want a refusal with %q", got.Code, got.Body, want)
		}
	}

	go c.reload(t.Context())
	writeCAs(t, o.caFile, stranger)
	eventually(t, func() bool {
		return call(c, stranger).Code == http.StatusOK && call(c, apiServer).Code == http.StatusForbidden
	})
}

func TestBadCallerFlagsAreNamed(t *testing.T) {
	notPEM := filepath.Join(t.TempDir(), "ca.crt")
	check(t, os.WriteFile(notPEM, []byte("text"), 0o600))
	for _, o := range []callerOptions{{names: []string{"api"}}, {caFile: notPEM}, {caFile: notPEM + ".missing"}} {
		if _, err := o.newCallers(); err == nil || !strings.Contains(err.Error(), "--client-ca-file") {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}
