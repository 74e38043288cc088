package server

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/spf13/pflag"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
)

type callerOptions struct {
	caFile string
	names  []string
}

func (o *callerOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.caFile, "client-ca-file", "", "PEM file of the CAs that sign the API server's client certificate; unset asks callers for none")
	flags.StringSliceVar(&o.names, "client-names", nil, "common names that the client certificate may have; unset allows any")
}

// newCallers returns nil where callers are asked for no certificate.
func (o *callerOptions) newCallers() (*callers, error) {
	if o.caFile == "" {
		if len(o.names) > 0 {
			return nil, errors.New("--client-names needs --client-ca-file")
		}
		return nil, nil
	}
	authorities, err := dynamiccertificates.NewDynamicCAContentFromFile("client-ca", o.caFile)
	if err != nil {
		return nil, fmt.Errorf("--client-ca-file: %w", err)
	}
	return &callers{authorities: authorities, names: o.names}, nil
}

// callers lets only the API server through. It looks at each request, and not at the handshake, so that a
// refusal can say why, and a CA that is withdrawn ends the connections that it vouched for.
type callers struct {
	authorities *dynamiccertificates.DynamicFileCAContent
	names       []string
}

// reload follows the file of CAs until the context ends.
func (c *callers) reload(ctx context.Context) {
	c.authorities.Run(ctx, 1)
}

func (c *callers) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := c.verify(r.TLS.PeerCertificates); err != nil {
			http.Error(w, "Muster answers only the API server: "+err.Error(), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (c *callers) verify(chain []*x509.Certificate) error {
	if len(chain) == 0 {
		return errors.New("the caller has no client certificate")
	}
	options, _ := c.authorities.VerifyOptions() // They were loaded at the start, and a bad file never replaces them.
	options.Intermediates = x509.NewCertPool()
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return fmt.Errorf("verify the client certificate: %w", err)
	}
	if name := chain[0].Subject.CommonName; len(c.names) > 0 && !slices.Contains(c.names, name) {
		return fmt.Errorf("the client certificate is for %q, which is not among --client-names", name)
	}
	return nil
}
