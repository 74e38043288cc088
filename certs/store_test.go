package certs

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	cmv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	cmmeta "github.com/cert-manager/cert-manager/pkg/apis/meta/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// suppliers start each source that reads someone else's pair, and return a way to replace the pair.
var suppliers = map[string]func(*testing.T) (Source, func(cert, key []byte) error){
	"files": func(t *testing.T) (Source, func(cert, key []byte) error) {
		dir := t.TempDir()
		return Files{Dir: dir}, func(cert, key []byte) error {
			return errors.Join(os.WriteFile(filepath.Join(dir, "tls.crt"), cert, 0o600), os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
		}
	},
	"secret": func(t *testing.T) (Source, func(cert, key []byte) error) {
		c := newClient()
		return Secret{Client: c, Key: secretKey}, secretWriter(t.Context(), c)
	},
	"cert-manager": func(t *testing.T) (Source, func(cert, key []byte) error) {
		c := newClient()
		return CertManager{Secret: Secret{Client: c, Key: secretKey}, Certificate: "muster"}, secretWriter(t.Context(), c)
	},
}

func secretWriter(ctx context.Context, c client.Client) func(cert, key []byte) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: secretKey.Namespace, Name: secretKey.Name}}
	return func(cert, key []byte) error {
		secret.Data = map[string][]byte{"tls.crt": cert, "tls.key": key}
		if secret.ResourceVersion == "" {
			return c.Create(ctx, secret)
		}
		return c.Update(ctx, secret)
	}
}

func TestSourcesReloadAndKeepTheLastGoodPair(t *testing.T) {
	for name, supplier := range suppliers {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				source, write := supplier(t)
				var store Store
				go source.Run(t.Context(), &store)
				synctest.Wait()
				if served(&store) != nil || !store.Expiry().IsZero() {
					t.Fatal("serves a certificate before there is one")
				}

				now := time.Now()
				first, second := newPair(now), newPair(now)
				expired, early := newPair(now.Add(-2*time.Hour)), newPair(now.Add(2*time.Hour))
				crlf := func(pem []byte) []byte { return bytes.ReplaceAll(pem, []byte("\n"), []byte("\r\n")) }
				for _, step := range []struct {
					name      string
					cert, key []byte
					want      pemPair
				}{
					{"a pair that comes after the start", first.cert, first.key, first},
					{"an empty pair", nil, nil, first},
					{"a cut certificate", second.cert[:100], second.key, first},
					{"the key of another certificate", second.cert, first.key, first},
					{"an expired pair", expired.cert, expired.key, first},
					{"a pair that is not valid yet", early.cert, early.key, first},
					{"a renewed pair", second.cert, second.key, second},
					{"a pair saved on Windows", crlf(first.cert), crlf(first.key), first},
				} {
					if err := write(step.cert, step.key); err != nil {
						t.Fatal(err)
					}
					time.Sleep(2 * retryInterval)
					synctest.Wait() // A poll that is due now must not see half of the next write.
					if !step.want.leaf.Equal(served(&store)) {
						t.Fatalf("after %s: serves the wrong certificate", step.name)
					}
				}
			})
		})
	}
}

func TestCertManagerGivesTheCertificatesReason(t *testing.T) {
	meta := metav1.ObjectMeta{Namespace: secretKey.Namespace, Name: "muster"}
	failed := cmv1.CertificateStatus{Conditions: []cmv1.CertificateCondition{
		{Type: cmv1.CertificateConditionIssuing, Status: cmmeta.ConditionFalse, Reason: "Failed", Message: "the issuer refused"},
	}}
	for want, objects := range map[string][]client.Object{
		`certificates.cert-manager.io "muster" not found`: nil,
		"is cert-manager running?":                        {&cmv1.Certificate{ObjectMeta: meta}},
		"Issuing=False (Failed: the issuer refused)":      {&cmv1.Certificate{ObjectMeta: meta, Status: failed}},
	} {
		source := CertManager{Secret: Secret{Client: newClient(objects...), Key: secretKey}, Certificate: "muster"}
		if err := source.sync(t.Context(), &Store{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
