package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/muster-dev/muster/certs"
)

// A listener is controller-runtime's webhook server, with a drain period before it closes.
type listener struct {
	webhook.Server
	maxInFlight maxInFlight
	// callers is nil where anyone may call.
	callers  *callers
	draining atomic.Bool
	// reviews counts the requests to all routes.
	reviews atomic.Int64
}

func newListener(host string, port int, http2 bool, store *certs.Store, callers *callers) *listener {
	configure := func(config *tls.Config) {
		config.MinVersion = tls.VersionTLS12
		config.GetCertificate = store.GetCertificate
		config.NextProtos = []string{"http/1.1"}
		if callers != nil {
			config.ClientAuth = tls.RequestClientCert
		}
		if http2 {
			config.NextProtos = []string{"h2", "http/1.1"}
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/", withDeadlines(http.NotFoundHandler()))
	server := webhook.NewServer(webhook.Options{Host: host, Port: port, WebhookMux: mux, TLSOpts: []func(*tls.Config){configure}})
	return &listener{Server: server, maxInFlight: newMaxInFlight(), callers: callers}
}

// Register adds a route. While draining, each answer also closes its connection. The API server
// would otherwise keep reusing it, endpoint or not, and could send a request just as we close.
func (l *listener) Register(path string, hook http.Handler) {
	hook = l.maxInFlight.limit(hook)
	if l.callers != nil {
		hook = l.callers.guard(hook)
	}
	hook = withDeadlines(hook)
	l.Server.Register(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.reviews.Add(1)
		if l.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		hook.ServeHTTP(w, r)
	}))
}

// drain reports unready, and returns when the period is over or the context ends.
func (l *listener) drain(ctx context.Context, period time.Duration) {
	l.draining.Store(true)
	select {
	case <-time.After(period):
	case <-ctx.Done():
	}
}

func (l *listener) checkNotDraining(*http.Request) error {
	if l.draining.Load() {
		return errors.New("shutting down")
	}
	return nil
}
