package review

import (
	"errors"
	"os"
	"path/filepath"

	"k8s.io/client-go/util/cert"
)

// Host is where every server listens.
const Host = "127.0.0.1"

// Certificate is a serving certificate for [Host], followed by its authority, and its key.
type Certificate struct{ Cert, Key []byte }

// NewCertificate returns a certificate with an authority of its own.
func NewCertificate() (c Certificate, err error) {
	c.Cert, c.Key, err = cert.GenerateSelfSignedCertKey(Host, nil, nil)
	return c, err
}

// WriteTo writes the files that controller-runtime's server looks for.
func (c Certificate) WriteTo(dir string) error {
	return errors.Join(os.WriteFile(filepath.Join(dir, "tls.crt"), c.Cert, 0o600), os.WriteFile(filepath.Join(dir, "tls.key"), c.Key, 0o600))
}
