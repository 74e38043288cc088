package cluster

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/keyutil"
)

// certificate is its own authority. The API server and the upstream webhooks all serve it, and its
// key signs service account tokens. Muster makes its own.
type certificate struct {
	cert, key         []byte
	dir               string
	certFile, keyFile string
}

func newCertificate(dir string) (certificate, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048) // Kueue reads no other kind of key.
	if err != nil {
		return certificate{}, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "local cluster"},
		IPAddresses:           []net.IP{loopback.AsSlice(), APIServerIP.AsSlice()},
		DNSNames:              kueueCertificateNames,
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(1, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return certificate{}, err
	}
	c := certificate{
		cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		dir:  dir, certFile: filepath.Join(dir, "tls.crt"), keyFile: filepath.Join(dir, "tls.key"),
	}
	if c.key, err = keyutil.MarshalPrivateKeyToPEM(key); err != nil {
		return certificate{}, err
	}
	return c, errors.Join(os.WriteFile(c.certFile, c.cert, 0o600), os.WriteFile(c.keyFile, c.key, 0o600))
}
