package cluster

import (
	"context"
	"fmt"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// InstallCRDs installs the CustomResourceDefinitions in files or folders, and waits until they are served.
func (c *Cluster) InstallCRDs(t testing.TB, paths ...string) {
	t.Helper()
	must(t, c.CreateCRDs(contextOf(t), paths...))
}

// CreateCRDs is [Cluster.InstallCRDs] for a caller that is not a test.
func (c *Cluster) CreateCRDs(ctx context.Context, paths ...string) error {
	return c.installCRDs(ctx, paths, "")
}

func readCRDs(paths []string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	objects, err := ReadManifests(paths...)
	if err != nil {
		return nil, err
	}
	return ofKind[apiextensionsv1.CustomResourceDefinition](objects, "CustomResourceDefinition")
}

// installCRDs has those with several versions converted at conversionURL, if one is given.
func (c *Cluster) installCRDs(ctx context.Context, paths []string, conversionURL string) error {
	crds, err := readCRDs(paths)
	if err != nil {
		return err
	}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			if version.Schema != nil {
				dropDescriptions(version.Schema.OpenAPIV3Schema)
			}
		}
		if conversionURL != "" && len(crd.Spec.Versions) > 1 {
			crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
				Strategy: apiextensionsv1.WebhookConverter,
				Webhook: &apiextensionsv1.WebhookConversion{
					ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: &conversionURL, CABundle: c.certificate.cert},
					ConversionReviewVersions: []string{"v1"},
				},
			}
		}
		if err := c.ensure(ctx, crd); err != nil {
			return err
		}
	}
	return c.awaitServed(ctx, crds)
}

// dropDescriptions takes two thirds off the schemas, which the API server and kubectl parse again
// and again.
func dropDescriptions(props *apiextensionsv1.JSONSchemaProps) {
	if props == nil {
		return
	}
	props.Description = ""
	for name, property := range props.Properties {
		dropDescriptions(&property)
		props.Properties[name] = property
	}
	if props.Items != nil {
		dropDescriptions(props.Items.Schema)
	}
	if props.AdditionalProperties != nil {
		dropDescriptions(props.AdditionalProperties.Schema)
	}
}

// awaitServed waits for discovery, which is where controllers look, and which lags behind a CRD's
// own Established condition.
func (c *Cluster) awaitServed(ctx context.Context, crds []*apiextensionsv1.CustomResourceDefinition) error {
	return Poll(ctx, "the CRDs are served", func(context.Context) error {
		if len(crds) == 0 {
			return nil
		}
		_, served, err := c.Clientset.Discovery().ServerGroupsAndResources()
		if err != nil {
			return err
		}
		for _, crd := range crds {
			for _, version := range crd.Spec.Versions {
				resource := schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural}
				if version.Served && !lists(served, resource) {
					return fmt.Errorf("discovery lacks %s", resource)
				}
			}
		}
		return nil
	})
}

func lists(served []*metav1.APIResourceList, resource schema.GroupVersionResource) bool {
	return slices.ContainsFunc(served, func(list *metav1.APIResourceList) bool {
		return list.GroupVersion == resource.GroupVersion().String() &&
			slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == resource.Resource })
	})
}
