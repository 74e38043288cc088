package cluster

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/netip"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Mutating configurations run in the order of their names, so these are upstream's own.
func (component Component) mutatingName() string {
	return component.name + "-mutating-webhook-configuration"
}

func (component Component) validatingName() string {
	return component.name + "-validating-webhook-configuration"
}

// installWebhooks installs a component's webhook configurations, pointed at its process.
func (c *Cluster) installWebhooks(ctx context.Context, component Component) error {
	if component.webhooks == "" {
		return nil
	}
	paths, err := component.paths(ctx, component.webhooks)
	if err != nil {
		return err
	}
	objects, err := ReadManifests(paths...)
	if err != nil {
		return err
	}
	mutating, err := ofKind[admissionv1.MutatingWebhookConfiguration](objects, "MutatingWebhookConfiguration")
	if err != nil {
		return err
	}
	validating, err := ofKind[admissionv1.ValidatingWebhookConfiguration](objects, "ValidatingWebhookConfiguration")
	if err != nil {
		return err
	}
	var configurations []client.Object
	for _, configuration := range mutating {
		configuration.Name = component.mutatingName()
		for i := range configuration.Webhooks {
			hook := &configuration.Webhooks[i]
			hook.ClientConfig, hook.ObjectSelector = c.localClientConfig(component, hook.ClientConfig), component.selector(hook.Rules)
		}
		configurations = append(configurations, configuration)
	}
	for _, configuration := range validating {
		configuration.Name = component.validatingName()
		for i := range configuration.Webhooks {
			hook := &configuration.Webhooks[i]
			hook.ClientConfig, hook.ObjectSelector = c.localClientConfig(component, hook.ClientConfig), component.selector(hook.Rules)
		}
		configurations = append(configurations, configuration)
	}
	return c.ensure(ctx, configurations...)
}

func (c *Cluster) removeWebhooks(ctx context.Context, component Component) error {
	for _, configuration := range []client.Object{
		&admissionv1.MutatingWebhookConfiguration{ObjectMeta: named("", component.mutatingName())},
		&admissionv1.ValidatingWebhookConfiguration{ObjectMeta: named("", component.validatingName())},
	} {
		if err := client.IgnoreNotFound(c.Client.Delete(ctx, configuration)); err != nil {
			return err
		}
	}
	return nil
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
