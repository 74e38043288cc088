package certs

import (
	"crypto/tls"
	"crypto/x509"
	"flag"
	"os"
	"testing"
	"time"

	cmv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

const host = "muster.muster-system.svc"

var secretKey = client.ObjectKey{Namespace: "muster-system", Name: "muster-ca"}

func TestMain(m *testing.M) {
	// The command line is parsed later, and so overrides these.
	utilruntime.Must(flag.Set("rapid.seed", "1"))
	utilruntime.Must(flag.Set("rapid.checks", "10"))
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}

func newClient(objects ...client.Object) client.WithWatch {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, admissionv1.AddToScheme, cmv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

// A pemPair is a key pair as a user would store it.
type pemPair struct {
	leaf      *x509.Certificate
	cert, key []byte
}

// newPair returns a pair that is valid for an hour from the given time.
func newPair(from time.Time) pemPair {
	pair := must(must(newAuthority(from, time.Hour)).issue([]string{host}, from, time.Hour))
	return pemPair{pair.Leaf, encodeCerts(pair.Leaf), must(keyutil.MarshalPrivateKeyToPEM(pair.PrivateKey))}
}

func served(store *Store) *x509.Certificate {
	pair, err := store.GetCertificate(&tls.ClientHelloInfo{})
	if err != nil {
		return nil
	}
	return pair.Leaf
}
