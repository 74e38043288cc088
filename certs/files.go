package certs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Files reads tls.crt and tls.key from a directory. They may appear after the start.
type Files struct {
	Dir string
}

// Run implements [Source]. It polls, which follows any way of replacing a file, the kubelet's
// swap of symbolic links included.
func (f Files) Run(ctx context.Context, store *Store) {
	follow(ctx, retryInterval, nil, func(ctx context.Context) error { return f.sync(ctx, store) })
}

func (f Files) sync(ctx context.Context, store *Store) error {
	certPEM, certErr := os.ReadFile(filepath.Join(f.Dir, corev1.TLSCertKey))
	keyPEM, keyErr := os.ReadFile(filepath.Join(f.Dir, corev1.TLSPrivateKeyKey))
	if err := errors.Join(certErr, keyErr); err != nil {
		return err
	}
	if err := store.load(ctx, certPEM, keyPEM, time.Now()); err != nil {
		return fmt.Errorf("load the key pair in %s: %w", f.Dir, err)
	}
	return nil
}
