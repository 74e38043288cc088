package certs

import (
	"bytes"
	"context"
	"crypto/x509"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Webhooks names the webhook configurations whose caBundles a [SelfManaged] source maintains.
type Webhooks struct {
	Mutating, Validating []string
}

func (w Webhooks) watched() (objects []watched) {
	for _, name := range w.Mutating {
		objects = append(objects, watched{&admissionv1.MutatingWebhookConfiguration{}, &admissionv1.MutatingWebhookConfigurationList{}, client.ObjectKey{Name: name}})
	}
	for _, name := range w.Validating {
		objects = append(objects, watched{&admissionv1.ValidatingWebhookConfiguration{}, &admissionv1.ValidatingWebhookConfigurationList{}, client.ObjectKey{Name: name}})
	}
	return objects
}

// read leaves out a configuration that does not exist. It may not be installed yet, or an operator
// may have deleted it to switch the webhook off, and it is never ours to create.
func (w Webhooks) read(ctx context.Context, c client.Reader) (found configurations, err error) {
	for _, configuration := range w.watched() {
		switch err := c.Get(ctx, configuration.key, configuration.object); {
		case err == nil:
			found = append(found, configuration.object)
		case !apierrors.IsNotFound(err):
			return nil, fmt.Errorf("read webhook configuration %s: %w", configuration.key.Name, err)
		}
	}
	return found, nil
}

// configurations are mutating and validating webhook configurations, as last read.
type configurations []client.Object

// trusted returns every certificate that is in some caBundle.
func (cs configurations) trusted() (certs []*x509.Certificate) {
	for _, configuration := range cs {
		for _, config := range clientConfigs(configuration) {
			for _, cert := range parseCerts(config.CABundle) {
				if !slices.ContainsFunc(certs, cert.Equal) {
					certs = append(certs, cert)
				}
			}
		}
	}
	return certs
}

// publish sets each caBundle that differs. It fails if a configuration changed since it was read.
func (cs configurations) publish(ctx context.Context, c client.Writer, bundle []byte) error {
	for _, before := range cs {
		if !slices.ContainsFunc(clientConfigs(before), func(config *admissionv1.WebhookClientConfig) bool { return !bytes.Equal(config.CABundle, bundle) }) {
			continue
		}
		after := before.DeepCopyObject().(client.Object)
		for _, config := range clientConfigs(after) {
			config.CABundle = bundle
		}
		if err := c.Patch(ctx, after, client.StrategicMergeFrom(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return fmt.Errorf("set the caBundle of %s: %w", before.GetName(), err)
		}
		logr.FromContextOrDiscard(ctx).Info("Set the caBundle", "configuration", before.GetName())
	}
	return nil
}

func clientConfigs(configuration client.Object) (configs []*admissionv1.WebhookClientConfig) {
	switch c := configuration.(type) {
	case *admissionv1.MutatingWebhookConfiguration:
		for i := range c.Webhooks {
			configs = append(configs, &c.Webhooks[i].ClientConfig)
		}
	case *admissionv1.ValidatingWebhookConfiguration:
		for i := range c.Webhooks {
			configs = append(configs, &c.Webhooks[i].ClientConfig)
		}
	}
	return configs
}
