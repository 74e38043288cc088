package certs

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Secret reads tls.crt and tls.key from a Secret that someone else maintains. It watches the API
// server, because a mounted Secret can lag a minute behind the caBundle that goes with it.
type Secret struct {
	Client client.WithWatch
	Key    client.ObjectKey
}

// Run implements [Source].
func (s Secret) Run(ctx context.Context, store *Store) {
	follow(ctx, resyncInterval, s.changes(ctx), func(ctx context.Context) error { return s.sync(ctx, store) })
}

func (s Secret) changes(ctx context.Context) <-chan struct{} {
	return watchAll(ctx, s.Client, watched{&corev1.Secret{}, &corev1.SecretList{}, s.Key})
}

func (s Secret) sync(ctx context.Context, store *Store) error {
	var secret corev1.Secret
	if err := s.Client.Get(ctx, s.Key, &secret); err != nil {
		return fmt.Errorf("read Secret %s: %w", s.Key, err)
	}
	if err := store.load(ctx, secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey], time.Now()); err != nil {
		return fmt.Errorf("load the key pair in Secret %s: %w", s.Key, err)
	}
	return nil
}
