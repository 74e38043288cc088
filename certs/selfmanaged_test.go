package certs

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// A world is two replicas, their cluster and a clock.
type world struct {
	SelfManaged
	ctx      context.Context
	now      time.Time
	replicas [2]*Store
}

func newWorld(ctx context.Context) *world {
	c := newClient(
		&admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "m"}, Webhooks: []admissionv1.MutatingWebhook{{Name: "a"}, {Name: "b"}}},
		&admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "v"}, Webhooks: []admissionv1.ValidatingWebhook{{Name: "c"}}},
	)
	return &world{
		SelfManaged: SelfManaged{
			Client: c, Secret: secretKey, Hosts: []string{host, "127.0.0.1"},
			Webhooks:  Webhooks{Mutating: []string{"m", "absent"}, Validating: []string{"v"}},
			Lifetimes: Lifetimes{CA: 90 * time.Minute, Serving: 30 * time.Minute, Overlap: 10 * time.Minute},
		},
		ctx: ctx, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), replicas: [2]*Store{{}, {}},
	}
}

// pass moves the clock, with both replicas syncing once a minute.
func (w *world) pass(d time.Duration) {
	for end := w.now.Add(d); w.now.Before(end); {
		w.now = w.now.Add(time.Minute)
		for _, store := range w.replicas {
			utilruntime.Must(w.sync(w.ctx, store, w.now))
		}
	}
}

func (w *world) configurations() configurations {
	return must(w.Webhooks.read(w.ctx, w.Client))
}

func (w *world) secret() *corev1.Secret {
	secret := &corev1.Secret{}
	utilruntime.Must(w.Client.Get(w.ctx, secretKey, secret))
	return secret
}

// verify checks both replicas as an API server that holds these configurations would.
func (w *world) verify(cs configurations) (err error) {
	for _, configuration := range cs {
		for _, config := range clientConfigs(configuration) {
			roots := x509.NewCertPool()
			roots.AppendCertsFromPEM(config.CABundle)
			for i, store := range w.replicas {
				for _, name := range w.Hosts {
					if _, fault := served(store).Verify(x509.VerifyOptions{DNSName: name, Roots: roots, CurrentTime: w.now}); fault != nil {
						err = fmt.Errorf("replica %d by %s at %s: %w", i, configuration.GetName(), w.now.Format(time.TimeOnly), fault)
					}
				}
			}
		}
	}
	return err
}

func TestEveryReplicaIsAlwaysTrusted(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorld(t.Context())
		w.pass(time.Minute)
		rt.Repeat(map[string]func(*rapid.T){
			"time passes": func(*rapid.T) { w.pass(time.Minute) },
			"a replica restarts": func(rt *rapid.T) {
				i := rapid.IntRange(0, 1).Draw(rt, "replica")
				w.replicas[i] = &Store{}
				utilruntime.Must(w.sync(w.ctx, w.replicas[i], w.now))
			},
			"the Secret is deleted": func(*rapid.T) {
				utilruntime.Must(w.Client.Delete(w.ctx, w.secret()))
				utilruntime.Must(w.sync(w.ctx, w.replicas[0], w.now))
			},
			"a value in the Secret is damaged": func(rt *rapid.T) {
				secret := w.secret()
				secret.Data[rapid.SampledFrom([]string{currentCertKey, currentKeyKey, previousKeyKey, publishedKey}).Draw(rt, "key")] = []byte("x")
				utilruntime.Must(w.Client.Update(w.ctx, secret))
				utilruntime.Must(w.sync(w.ctx, w.replicas[1], w.now))
			},
			"the caBundles are wiped": func(*rapid.T) {
				utilruntime.Must(w.configurations().publish(w.ctx, w.Client, nil))
				utilruntime.Must(w.sync(w.ctx, w.replicas[1], w.now))
			},
			"": func(rt *rapid.T) {
				if err := w.verify(w.configurations()); err != nil {
					rt.Fatal(err)
				}
			},
		})
	})
}

func TestRotationSatisfiesAnAPIServerThatLags(t *testing.T) {
	const lag = 8 // Minutes; just under the overlap.
	w := newWorld(t.Context())
	w.pass(time.Minute)
	first := w.configurations().trusted()[0]

	var history []configurations
	for minute := range 200 {
		if minute%3 == 0 {
			w.replicas[0] = &Store{}
		}
		w.pass(time.Minute)
		history = append(history, w.configurations())
		if err := errors.Join(w.verify(history[minute]), w.verify(history[max(0, minute-lag)])); err != nil {
			t.Fatal(err)
		}
		if left := w.replicas[1].Expiry().Sub(w.now); left < w.Lifetimes.Serving/4 {
			t.Fatalf("minute %d: the certificate has only %s left", minute, left)
		}
	}
	if trusted := history[85].trusted(); len(trusted) != 1 || trusted[0].Equal(first) {
		t.Errorf("the first CA is not retired before it expires: %d are trusted", len(trusted))
	}
}

func TestReplacedCAIsRetired(t *testing.T) {
	w := newWorld(t.Context())
	w.pass(time.Minute)
	old := w.configurations().trusted()[0]
	utilruntime.Must(w.Client.Delete(w.ctx, w.secret()))
	w.pass(2*w.Lifetimes.Overlap + time.Minute)
	if trusted := w.configurations().trusted(); len(trusted) != 1 || trusted[0].Equal(old) {
		t.Errorf("%d CAs are trusted, want only a new one", len(trusted))
	}
}

func TestNothingIsWrittenAtRest(t *testing.T) {
	w := newWorld(t.Context())
	w.pass(time.Minute)
	versions := func() [2]string {
		return [2]string{w.secret().ResourceVersion, w.configurations()[0].GetResourceVersion()}
	}
	before := versions()
	w.pass(45 * time.Minute)
	if after := versions(); after != before {
		t.Errorf("resource versions went from %v to %v", before, after)
	}
}

func TestReplicasThatStartTogetherAgreeOnOneCA(t *testing.T) {
	w := newWorld(t.Context())
	slow := w.SelfManaged
	slow.Client = interceptor.NewClient(w.Client, interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, o client.Object, p client.Patch, opts ...client.PatchOption) error {
			utilruntime.Must(w.sync(ctx, w.replicas[0], w.now))
			return c.Patch(ctx, o, p, opts...)
		},
	})
	if err := slow.sync(w.ctx, w.replicas[1], w.now); !apierrors.IsConflict(err) {
		t.Fatalf("the slower replica got %v, want a conflict", err)
	}
	w.pass(time.Minute)
	if err := w.verify(w.configurations()); err != nil || len(w.configurations().trusted()) != 1 {
		t.Errorf("%d CAs are trusted; %v", len(w.configurations().trusted()), err)
	}
}

func TestNoCertificateUntilItIsTrusted(t *testing.T) {
	w := newWorld(t.Context())
	w.Client = interceptor.NewClient(w.Client, interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, o client.Object, p client.Patch, opts ...client.PatchOption) error {
			if o.GetName() == "v" {
				return errors.New("forbidden")
			}
			return c.Patch(ctx, o, p, opts...)
		},
	})
	if err := w.sync(w.ctx, w.replicas[0], w.now); err == nil || served(w.replicas[0]) != nil {
		t.Errorf("got %v, want an error and no certificate", err)
	}
}

func TestSecretStaysDeletedDuringUninstall(t *testing.T) {
	w := newWorld(t.Context())
	w.pass(time.Minute)
	for _, object := range append(w.configurations(), w.secret()) {
		utilruntime.Must(w.Client.Delete(w.ctx, object))
	}
	if err := w.sync(w.ctx, w.replicas[0], w.now); !apierrors.IsNotFound(err) || served(w.replicas[0]) == nil {
		t.Errorf("got %v, want NotFound and the certificate kept", err)
	}
}
