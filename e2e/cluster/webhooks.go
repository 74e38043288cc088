package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// installWebhooks installs a component's webhook configurations, pointed at its process.
func (c *Cluster) installWebhooks(ctx context.Context, component Component) error {
	configurations, err := c.webhookConfigurations(ctx, component)
	if err != nil {
		return err
	}
	return c.ensure(ctx, configurations...)
}

func (c *Cluster) removeWebhooks(ctx context.Context, component Component) error {
	configurations, err := c.webhookConfigurations(ctx, component)
	for _, configuration := range configurations {
		err = errors.Join(err, client.IgnoreNotFound(c.Client.Delete(ctx, configuration)))
	}
	return err
}

func (c *Cluster) webhookConfigurations(ctx context.Context, component Component) (configurations []client.Object, err error) {
	objects, err := component.webhookManifests(ctx)
	if err != nil {
		return nil, err
	}
	mutating, err := ofKind[admissionv1.MutatingWebhookConfiguration](objects, "MutatingWebhookConfiguration")
	if err != nil {
		return nil, err
	}
	validating, err := ofKind[admissionv1.ValidatingWebhookConfiguration](objects, "ValidatingWebhookConfiguration")
	if err != nil {
		return nil, err
	}
	for _, configuration := range mutating {
		configuration.Name = component.installedName(configuration.Name)
		for i := range configuration.Webhooks {
			hook := &configuration.Webhooks[i]
			hook.ClientConfig, hook.ObjectSelector = c.localClientConfig(component, hook.ClientConfig), component.selector(hook.Rules)
		}
		configurations = append(configurations, configuration)
	}
	for _, configuration := range validating {
		configuration.Name = component.installedName(configuration.Name)
		for i := range configuration.Webhooks {
			hook := &configuration.Webhooks[i]
			hook.ClientConfig, hook.ObjectSelector = c.localClientConfig(component, hook.ClientConfig), component.selector(hook.Rules)
		}
		configurations = append(configurations, configuration)
	}
	return configurations, nil
}

func (component Component) webhookManifests(ctx context.Context) ([]*unstructured.Unstructured, error) {
	if component.ownWebhooks != "" {
		return readConfig(component.ownWebhooks)
	}
	if component.webhooks == "" {
		return nil, nil
	}
	paths, err := component.paths(ctx, component.webhooks)
	if err != nil {
		return nil, err
	}
	return ReadManifests(paths...)
}

// installedName gives a generated name the prefix that upstream's kustomize does. Mutating configurations
// run in the order of their names.
func (component Component) installedName(name string) string {
	if strings.HasSuffix(name, "-webhook-configuration") {
		return component.name + "-" + name
	}
	return name
}

func (c *Cluster) localClientConfig(component Component, shipped admissionv1.WebhookClientConfig) admissionv1.WebhookClientConfig {
	url := fmt.Sprintf("https://%s%s", c.webhookAddress(component), *shipped.Service.Path)
	return admissionv1.WebhookClientConfig{URL: &url, CABundle: c.certificate.cert}
}

func (component Component) selector(rules []admissionv1.RuleWithOperations) *metav1.LabelSelector {
	if component.podLabel == "" || !slices.Contains(rules[0].Resources, "pods") {
		return nil
	}
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: component.podLabel, Operator: metav1.LabelSelectorOpExists},
	}}
}

// servesTLS is a check that holds when the address serves the cluster's certificate.
func (c *Cluster) servesTLS(address netip.AddrPort) func(context.Context) error {
	return func(ctx context.Context) error {
		roots, err := cert.NewPoolFromBytes(c.certificate.cert)
		if err != nil {
			return err
		}
		dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots}}
		connection, err := dialer.DialContext(ctx, "tcp", address.String())
		if err != nil {
			return err
		}
		return connection.Close()
	}
}
