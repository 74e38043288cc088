package certs

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// SelfManaged is a CA of our own. Replicas share it through one Secret, where write conflicts
// settle who goes first, and each issues itself a serving certificate whose key stays in memory.
type SelfManaged struct {
	Client   client.WithWatch
	Secret   client.ObjectKey
	Webhooks Webhooks
	// Hosts are the DNS names and IP addresses by which the API server calls us.
	Hosts     []string
	Lifetimes Lifetimes
}

// Lifetimes set the pace of renewal. A certificate is replaced after two thirds of its life.
type Lifetimes struct {
	CA, Serving time.Duration
	// Overlap is the time that API servers and replicas get to notice each step of a CA rotation.
	Overlap time.Duration
}

// Validate reports lifetimes under which a certificate could expire before it is replaced.
func (l Lifetimes) Validate() error {
	switch {
	case l.Overlap <= 0:
		return errors.New("the overlap must be positive")
	case l.Serving < 6*time.Second:
		return errors.New("a serving certificate must be valid for at least 6s")
	case l.CA < 9*l.Overlap || l.CA < l.Serving:
		return errors.New("the CA must be valid for at least nine overlaps, and for as long as a serving certificate")
	}
	return nil
}

// interval is short enough to take each step, and to renew, in good time.
func (l Lifetimes) interval() time.Duration {
	return min(resyncInterval, l.Overlap/4, l.Serving/12)
}

// Run implements [Source].
func (s SelfManaged) Run(ctx context.Context, store *Store) {
	changes := watchAll(ctx, s.Client, append(s.Webhooks.watched(), watched{&corev1.Secret{}, &corev1.SecretList{}, s.Secret})...)
	follow(ctx, s.Lifetimes.interval(), changes, func(ctx context.Context) error {
		return retry.RetryOnConflict(retry.DefaultBackoff, func() error { return s.sync(ctx, store, time.Now()) })
	})
}

func (s SelfManaged) sync(ctx context.Context, store *Store, now time.Time) error {
	// The configurations are read before the Secret. A replica that then writes a bundle from an
	// outdated Secret also holds an outdated configuration, and so loses the conflict.
	configs, err := s.Webhooks.read(ctx, s.Client)
	if err != nil {
		return err
	}
	// When the configurations vanish under a serving replica and the Secret follows, we are being uninstalled.
	secret, err := s.readSecret(ctx, len(configs) > 0 || store.Expiry().IsZero())
	if err != nil {
		return err
	}
	t, err := parseTrust(secret.Data).advance(now, s.Lifetimes, configs.trusted())
	if err != nil {
		return err
	}
	if err := s.save(ctx, secret, t); err != nil {
		return err
	}
	if err := configs.publish(ctx, s.Client, encodeCerts(t.bundle()...)); err != nil {
		// A replica that already serves must go on renewing. One that does not must stay unready.
		if store.Expiry().IsZero() {
			return err
		}
		return errors.Join(err, s.renew(ctx, store, t, now))
	}
	if t.published.IsZero() {
		t.published = now
		if err := s.save(ctx, secret, t); err != nil {
			return err
		}
	}
	return s.renew(ctx, store, t, now)
}

// readSecret can restore a deleted Secret, empty. It applies instead of creating, because RBAC can
// limit only that way of creating an object to one name.
func (s SelfManaged) readSecret(ctx context.Context, restore bool) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	err := s.Client.Get(ctx, s.Secret, secret)
	if restore && apierrors.IsNotFound(err) {
		if err = s.Client.Apply(ctx, corev1apply.Secret(s.Secret.Name, s.Secret.Namespace), client.FieldOwner("muster")); err == nil {
			err = s.Client.Get(ctx, s.Secret, secret)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read Secret %s: %w", s.Secret, err)
	}
	return secret, nil
}

func (s SelfManaged) save(ctx context.Context, secret *corev1.Secret, t trust) error {
	data, err := t.encode()
	if err != nil || maps.EqualFunc(data, secret.Data, bytes.Equal) {
		return err
	}
	patch := client.MergeFromWithOptions(secret.DeepCopy(), client.MergeFromWithOptimisticLock{})
	secret.Data = data
	if err := s.Client.Patch(ctx, secret, patch); err != nil {
		return fmt.Errorf("write Secret %s: %w", s.Secret, err)
	}
	return nil
}

func (s SelfManaged) renew(ctx context.Context, store *Store, t trust, now time.Time) error {
	var leaf *x509.Certificate
	if pair := store.pair.Load(); pair != nil {
		leaf = pair.Leaf
	}
	signer := t.signer(leaf, now, s.Lifetimes.Overlap)
	if signer == nil {
		return nil
	}
	pair, err := signer.issue(s.Hosts, now, s.Lifetimes.Serving)
	if err != nil {
		return err
	}
	store.set(ctx, pair)
	return nil
}
