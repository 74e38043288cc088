// Package certs keeps a TLS server supplied with a certificate.
//
// A Source follows the certificate from wherever it comes: [Files], a [Secret], [CertManager], or a
// CA of its own ([SelfManaged]). It puts each good pair into a [Store], from which the server reads.
package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
)

// A Source keeps a Store current until the context ends. It logs what goes wrong, to the
// context's logger, and tries again: a broken renewal must not stop a server that still works.
type Source interface {
	Run(ctx context.Context, store *Store)
}

// A Store holds the last good key pair. The zero value is empty and ready for use.
type Store struct {
	pair atomic.Pointer[tls.Certificate]
}

// GetCertificate has the signature of [tls.Config.GetCertificate].
func (s *Store) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if pair := s.pair.Load(); pair != nil {
		return pair, nil
	}
	return nil, errors.New("no serving certificate is loaded yet")
}

// Expiry returns when the certificate in use expires, or the zero time if there is none.
func (s *Store) Expiry() time.Time {
	if pair := s.pair.Load(); pair != nil {
		return pair.Leaf.NotAfter
	}
	return time.Time{}
}

// load replaces the pair in use, unless clients would refuse the new one.
func (s *Store) load(ctx context.Context, certPEM, keyPEM []byte, now time.Time) error {
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return err
	}
	if now.After(pair.Leaf.NotAfter) {
		return fmt.Errorf("the certificate expired at %s", pair.Leaf.NotAfter.Format(time.RFC3339))
	}
	if now.Before(pair.Leaf.NotBefore) {
		return fmt.Errorf("the certificate is not valid before %s", pair.Leaf.NotBefore.Format(time.RFC3339))
	}
	s.set(ctx, &pair)
	return nil
}

func (s *Store) set(ctx context.Context, pair *tls.Certificate) {
	if old := s.pair.Swap(pair); old == nil || !old.Leaf.Equal(pair.Leaf) {
		logr.FromContextOrDiscard(ctx).Info("Loaded a serving certificate",
			"issuer", pair.Leaf.Issuer.CommonName, "expires", pair.Leaf.NotAfter)
	}
}
