package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	certutil "k8s.io/client-go/util/cert"

	"github.com/muster-dev/muster/certs"
)

type testListener struct {
	*listener
	address string
	roots   *x509.CertPool
	stop    context.CancelFunc
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	check(t, wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }))
}

func startListener(t *testing.T, http2 bool, handler http.HandlerFunc) testListener {
	t.Helper()
	cert, key, err := certutil.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	dir := t.TempDir()
	check(t, err, os.WriteFile(filepath.Join(dir, "tls.crt"), cert, 0o600), os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
	roots, err := certutil.NewPoolFromBytes(cert)
	check(t, err)
	var store certs.Store
	go certs.Files{Dir: dir}.Run(t.Context(), &store)

	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	check(t, free.Close())
	o := options{webhookAddress: free.Addr().String()}
	host, port, err := o.webhookHostPort()
	check(t, err)

	l := newListener(host, port, http2, &store, nil)
	l.Register("/hook", handler)
	ctx, stop := context.WithCancel(t.Context())
	go func() { _ = l.Start(ctx) }()
	eventually(t, func() bool { return l.StartedChecker()(nil) == nil })
	return testListener{l, o.webhookAddress, roots, stop}
}

func (l testListener) get(config *tls.Config) (http.Response, error) {
	config.RootCAs = l.roots
	transport := &http.Transport{TLSClientConfig: config, ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport}).Get("https://" + l.address + "/hook")
	if err != nil {
		return http.Response{}, err
	}
	return *response, response.Body.Close()
}

func answer(http.ResponseWriter, *http.Request) {}

func TestHTTP2IsOnlyOnRequest(t *testing.T) {
	for http2, want := range map[bool]string{false: "HTTP/1.1", true: "HTTP/2.0"} {
		response, err := startListener(t, http2, answer).get(&tls.Config{})
		check(t, err)
		if response.Proto != want {
			t.Errorf("with http2=%v: got %s, want %s", http2, response.Proto, want)
		}
	}
}

func TestTLS12IsTheOldestVersion(t *testing.T) {
	l := startListener(t, false, answer)
	for version, accepted := range map[uint16]bool{tls.VersionTLS11: false, tls.VersionTLS12: true} {
		if _, err := l.get(&tls.Config{MinVersion: version, MaxVersion: version}); (err == nil) != accepted {
			t.Errorf("%s: got %v", tls.VersionName(version), err)
		}
	}
}

func TestDrainingAnswersButClosesConnections(t *testing.T) {
	l := startListener(t, false, answer)
	for _, draining := range []bool{false, true} {
		if draining {
			l.drain(t.Context(), 0)
		}
		response, err := l.get(&tls.Config{})
		check(t, err)
		if unready := l.checkNotDraining(nil) != nil; response.Close != draining || unready != draining {
			t.Errorf("draining=%v: connection closed = %v, unready = %v", draining, response.Close, unready)
		}
	}
}

func TestOpenRequestFinishesAfterTheStop(t *testing.T) {
	opened, finish := make(chan struct{}), make(chan struct{})
	l := startListener(t, false, func(w http.ResponseWriter, r *http.Request) {
		close(opened)
		<-finish
		if r.Context().Err() != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	go func() {
		<-opened
		l.stop()
		for l.StartedChecker()(nil) == nil {
			time.Sleep(10 * time.Millisecond)
		}
		close(finish)
	}()
	response, err := l.get(&tls.Config{})
	check(t, err)
	if response.StatusCode != http.StatusOK {
		t.Error("the request's context was cancelled")
	}
}
