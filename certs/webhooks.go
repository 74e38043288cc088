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
		objects = append(objects, watched{&admissionv1.MutatingWebhookConfigurationList{}, client.ObjectKey{Name: name}})
	}
	for _, name := range w.Validating {
		objects = append(objects, watched{&admissionv1.ValidatingWebhookConfigurationList{}, client.ObjectKey{Name: name}})
	}
	return objects
}

// read leaves out a configuration that does not exist. It may not be installed yet, or an operator
// may have deleted it to switch the webhook off, and it is never ours to create.
func (w Webhooks) read(ctx context.Context, c client.Reader) (configurations, error) {
	var found configurations
	get := func(name string, object client.Object) error {
		switch err := c.Get(ctx, client.ObjectKey{Name: name}, object); {
		case err == nil:
			found = append(found, object)
		case !apierrors.IsNotFound(err):
			return fmt.Errorf("read webhook configuration %s: %w", name, err)
		}
		return nil
	}
	for _, name := range w.Mutating {
		if err := get(name, &admissionv1.MutatingWebhookConfiguration{}); err != nil {
			return nil, err
		}
	}
	for _, name := range w.Validating {
		if err := get(name, &admissionv1.ValidatingWebhookConfiguration{}); err != nil {
			return nil, err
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
		after, changed := withBundle(before, bundle)
		if !changed {
			continue
		}
		if err := c.Patch(ctx, after, client.StrategicMergeFrom(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return fmt.Errorf("set the caBundle of %s: %w", before.GetName(), err)
		}
		logr.FromContextOrDiscard(ctx).Info("Set the caBundle", "configuration", before.GetName())
	}
	return nil
}

func withBundle(configuration client.Object, bundle []byte) (updated client.Object, changed bool) {
	updated, _ = configuration.DeepCopyObject().(client.Object)
	for _, config := range clientConfigs(updated) {
		changed = changed || !bytes.Equal(config.CABundle, bundle)
		config.CABundle = bundle
	}
	return updated, changed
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
