// Package review records the AdmissionReviews that an API server sends, and sends them again as
// it would: over TLS and HTTP/1.1, on connections that stay open.
package review

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// Muster's routes.
const (
	MutateWorkloads   = "/mutate/workloads"
	ValidateWorkloads = "/validate/workloads"
	MutatePods        = "/mutate/pods"
)

// timeout outlasts the longest that an API server would wait.
const timeout = 2 * time.Minute

// Endpoint is a webhook server.
type Endpoint struct {
	Address netip.AddrPort
	TLS     *tls.Config
	client  *http.Client
}

// NewEndpoint trusts the authority, which is PEM, for the server's name.
func NewEndpoint(address netip.AddrPort, serverName string, authority []byte) (*Endpoint, error) {
	roots, err := cert.NewPoolFromBytes(authority)
	if err != nil {
		return nil, fmt.Errorf("read the authority of %s: %w", address, err)
	}
	config := &tls.Config{RootCAs: roots, ServerName: serverName, NextProtos: []string{"http/1.1"}}
	transport := &http.Transport{TLSClientConfig: config, MaxIdleConnsPerHost: 1000}
	return &Endpoint{Address: address, TLS: config, client: &http.Client{Transport: transport, Timeout: timeout}}, nil
}

// Muster returns the cluster's replica, trusted as the API server trusts it.
func Muster(ctx context.Context, c *cluster.Cluster) (*Endpoint, error) {
	var configuration registrationv1.ValidatingWebhookConfiguration
	if err := c.Client.Get(ctx, client.ObjectKey{Name: "muster"}, &configuration); err != nil {
		return nil, err
	}
	config := configuration.Webhooks[0].ClientConfig
	return NewEndpoint(c.Muster.WebhookAddress, config.Service.Name+"."+config.Service.Namespace+".svc", config.CABundle)
}

// Close closes the idle connections. The endpoint can still be used.
func (e *Endpoint) Close() { e.client.CloseIdleConnections() }

// StatusError is an answer other than 200 OK.
type StatusError struct {
	Code int
	Body string
}

func (e *StatusError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.Code, e.Body) }

// Post sends a review and returns the answer's bytes.
func (e *Endpoint) Post(ctx context.Context, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+e.Address.String()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, &StatusError{Code: response.StatusCode, Body: string(answer)}
	}
	return answer, err
}

// Ask is [Endpoint.Post] with the answer decoded.
func (e *Endpoint) Ask(ctx context.Context, path string, body []byte) (*admissionv1.AdmissionResponse, error) {
	raw, err := e.Post(ctx, path, body)
	if err != nil {
		return nil, err
	}
	var answer admissionv1.AdmissionReview
	if err := json.Unmarshal(raw, &answer); err != nil {
		return nil, fmt.Errorf("decode the answer: %w", err)
	}
	if answer.Response == nil {
		return nil, errors.New("the answer holds no response")
	}
	return answer.Response, nil
}
