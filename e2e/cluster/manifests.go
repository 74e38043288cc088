package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Answer is what the API server said to a manifest.
type Answer struct {
	// Objects are as they were stored, up to the first one that was refused.
	Objects  []*unstructured.Unstructured
	Warnings []string
	Err      error
}

// Must fails the test if the manifest was refused, and returns its first object.
func (a Answer) Must(t testing.TB) *unstructured.Unstructured {
	t.Helper()
	must(t, a.Err)
	return a.Objects[0]
}

// SendOption changes the client that sends a manifest.
type SendOption func(client.Client) client.Client

// DryRun has the API server store nothing.
func DryRun(c client.Client) client.Client { return client.NewDryRunClient(c) }

// Through sends with another client, such as one from [Cluster.ClientAs]. It goes before DryRun.
func Through(other client.Client) SendOption {
	return func(client.Client) client.Client { return other }
}

// Create creates each document of a YAML manifest. Those that name no namespace go into the given one.
func (c *Cluster) Create(t testing.TB, namespace, manifest string, options ...SendOption) Answer {
	t.Helper()
	return c.send(t, namespace, manifest, create, options)
}

// Apply is like [Cluster.Create], by server-side apply.
func (c *Cluster) Apply(t testing.TB, namespace, manifest string, options ...SendOption) Answer {
	t.Helper()
	return c.send(t, namespace, manifest, apply, options)
}

type verb func(context.Context, client.Client, *unstructured.Unstructured) error

func create(ctx context.Context, c client.Client, object *unstructured.Unstructured) error {
	return c.Create(ctx, object)
}

func apply(ctx context.Context, c client.Client, object *unstructured.Unstructured) error {
	return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("e2e"), client.ForceOwnership)
}

func (c *Cluster) send(t testing.TB, namespace, manifest string, verb verb, options []SendOption) (answer Answer) {
	t.Helper()
	var sender client.Client = c.Client
	for _, option := range options {
		sender = option(sender)
	}
	ctx, warnings := CollectWarnings(contextOf(t))
	for _, object := range Parse(t, manifest) {
		if namespaced, _ := sender.IsObjectNamespaced(object); namespaced && object.GetNamespace() == "" {
			object.SetNamespace(namespace)
		}
		if answer.Err = verb(ctx, sender, object); answer.Err != nil {
			break
		}
		answer.Objects = append(answer.Objects, object)
	}
	answer.Warnings = *warnings
	return answer
}

// Parse returns the documents of a YAML manifest.
func Parse(t testing.TB, manifest string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := ParseManifest([]byte(manifest))
	must(t, err)
	return objects
}

// ParseManifest is [Parse] for a caller that is not a test.
func ParseManifest(manifest []byte) (objects []*unstructured.Unstructured, err error) {
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest))
	for {
		var object *unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if object != nil { // A document of comments alone.
			objects = append(objects, object)
		}
	}
}

// ReadManifests reads files, and the YAML files of folders.
func ReadManifests(paths ...string) (objects []*unstructured.Unstructured, err error) {
	for _, path := range paths {
		files, _ := filepath.Glob(filepath.Join(path, "*.yaml"))
		if len(files) == 0 {
			files = []string{path}
		}
		for _, file := range files {
			if filepath.Base(file) == "kustomization.yaml" {
				continue
			}
			content, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			parsed, err := ParseManifest(content)
			if err != nil {
				return nil, fmt.Errorf("read %s: %w", file, err)
			}
			objects = append(objects, parsed...)
		}
	}
	return objects, nil
}

// ofKind returns the objects of one kind as their Go type.
func ofKind[T any](objects []*unstructured.Unstructured, kind string) (typed []*T, err error) {
	for _, object := range objects {
		if object.GetKind() == kind {
			converted := new(T)
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, converted); err != nil {
				return nil, fmt.Errorf("read %s %s: %w", kind, object.GetName(), err)
			}
			typed = append(typed, converted)
		}
	}
	return typed, nil
}

// ensure creates those of the objects that do not exist.
func (c *Cluster) ensure(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		create := func() error { return client.IgnoreAlreadyExists(c.Client.Create(ctx, object)) }
		// On a busy machine, the API server can run out of time over a CRD as large as Ray's.
		if err := retry.OnError(retry.DefaultRetry, apierrors.IsTimeout, create); err != nil {
			return fmt.Errorf("create %s: %w", object.GetName(), err)
		}
	}
	return nil
}

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}
