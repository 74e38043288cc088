package certs

import (
	"context"
	"fmt"
	"strings"

	cmv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// CertManager reads the Secret that cert-manager issues for a Certificate. While that holds no
// good pair, it logs the reason that the Certificate gives. The client's scheme must have
// cert-manager's v1 types.
type CertManager struct {
	Secret Secret
	// Certificate is the name of the Certificate, in the Secret's namespace.
	Certificate string
}

// Run implements [Source].
func (c CertManager) Run(ctx context.Context, store *Store) {
	follow(ctx, resyncInterval, c.Secret.changes(ctx), func(ctx context.Context) error { return c.sync(ctx, store) })
}

func (c CertManager) sync(ctx context.Context, store *Store) error {
	if err := c.Secret.sync(ctx, store); err != nil {
		return fmt.Errorf("%w; Certificate %s: %s", err, c.Certificate, c.status(ctx))
	}
	return nil
}

func (c CertManager) status(ctx context.Context) string {
	var certificate cmv1.Certificate
	key := client.ObjectKey{Namespace: c.Secret.Key.Namespace, Name: c.Certificate}
	if err := c.Secret.Client.Get(ctx, key, &certificate); err != nil {
		return err.Error()
	}
	if len(certificate.Status.Conditions) == 0 {
		return "it has no status; is cert-manager running?"
	}
	var conditions []string
	for _, cond := range certificate.Status.Conditions {
		conditions = append(conditions, fmt.Sprintf("%s=%s (%s: %s)", cond.Type, cond.Status, cond.Reason, cond.Message))
	}
	return strings.Join(conditions, ", ")
}
