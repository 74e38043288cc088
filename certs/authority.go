package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// clockSkew is how far a certificate is backdated, for an API server whose clock is behind ours.
const clockSkew = time.Hour

// An authority is a self-signed CA with its key.
type authority struct {
	cert *x509.Certificate
	key  *ecdsa.PrivateKey
}

func newAuthority(now time.Time, validity time.Duration) (*authority, error) {
	cert, key, err := sign(nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: fmt.Sprintf("muster-ca@%d", now.Unix())},
		NotBefore:             now.Add(-clockSkew),
		NotAfter:              now.Add(validity),
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
		MaxPathLenZero:        true,
	})
	if err != nil {
		return nil, fmt.Errorf("create a CA: %w", err)
	}
	return &authority{cert: cert, key: key}, nil
}

// parseAuthority returns nil unless the data is a CA and its key.
func parseAuthority(certPEM, keyPEM []byte) *authority {
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil || !pair.Leaf.IsCA {
		return nil
	}
	key, ok := pair.PrivateKey.(*ecdsa.PrivateKey)
	if !ok {
		return nil
	}
	return &authority{cert: pair.Leaf, key: key}
}

func (a *authority) validAt(now time.Time) bool {
	return a != nil && now.Before(a.cert.NotAfter)
}

func (a *authority) keyPEM() ([]byte, error) {
	return keyutil.MarshalPrivateKeyToPEM(a.key)
}

// issue returns a serving certificate for the hosts, which are DNS names or IP addresses.
func (a *authority) issue(hosts []string, now time.Time, validity time.Duration) (*tls.Certificate, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "muster"},
		NotBefore:   now.Add(-clockSkew),
		NotAfter:    now.Add(min(validity, a.cert.NotAfter.Sub(now))),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	cert, key, err := sign(a, template)
	if err != nil {
		return nil, fmt.Errorf("issue a serving certificate: %w", err)
	}
	return &tls.Certificate{Certificate: [][]byte{cert.Raw}, PrivateKey: key, Leaf: cert}, nil
}

// sign certifies a new key. With no issuer, the key signs its own certificate.
func sign(issuer *authority, template *x509.Certificate) (*x509.Certificate, *ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if issuer == nil {
		issuer = &authority{cert: template, key: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.cert, key.Public(), issuer.key)
	if err != nil {
		return nil, nil, err
	}
	cert, err := x509.ParseCertificate(der)
	return cert, key, err
}

// dueForRenewal reports whether two thirds of the certificate's life have passed.
func dueForRenewal(cert *x509.Certificate, now time.Time) bool {
	life := cert.NotAfter.Sub(cert.NotBefore) - clockSkew
	return !now.Before(cert.NotAfter.Add(-life / 3))
}

func encodeCerts(certs ...*x509.Certificate) (bundle []byte) {
	for _, cert := range certs {
		bundle = append(bundle, pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: cert.Raw})...)
	}
	return bundle
}

// parseCerts returns nothing for a damaged bundle, which is then replaced like an empty one.
func parseCerts(bundle []byte) []*x509.Certificate {
	certs, err := certutil.ParseCertsPEM(bundle)
	if err != nil {
		return nil
	}
	return certs
}
