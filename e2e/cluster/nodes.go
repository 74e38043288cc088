package cluster

import (
	"context"
	"fmt"
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Node describes a KWOK node. All tests of a package share the nodes, so a test that counts on
// exact room gives its own a label and a taint.
type Node struct {
	// Name is made up if it is empty.
	Name   string
	Labels map[string]string
	Taints []corev1.Taint
	// Capacity adds to, or overrides, 1000 CPUs, 4Ti of memory, 4Ti of ephemeral storage and 1000 pods.
	Capacity map[corev1.ResourceName]string
}

// AddNode adds a node until the test ends, and returns its name once it is Ready.
func (c *Cluster) AddNode(t testing.TB, node Node) string {
	t.Helper()
	if node.Name == "" {
		node.Name = uniqueName("node")
	}
	t.Cleanup(func() { c.RemoveNode(t, node.Name) })
	must(t, c.CreateNode(contextOf(t), node))
	return node.Name
}

// RemoveNode deletes a node. Its pods stay for a minute, as in a real cluster.
func (c *Cluster) RemoveNode(t testing.TB, name string) {
	t.Helper()
	must(t, client.IgnoreNotFound(c.Client.Delete(contextOf(t), &corev1.Node{ObjectMeta: named("", name)})))
}

// CreateNode is [Cluster.AddNode] for a caller that is not a test. The node stays.
func (c *Cluster) CreateNode(ctx context.Context, node Node) error {
	object, err := node.object()
	if err != nil {
		return err
	}
	if err := c.Client.Create(ctx, object); err != nil {
		return err
	}
	return Poll(ctx, "node "+object.Name+" is Ready", func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		if object.Status.Phase != corev1.NodeRunning {
			return fmt.Errorf("its phase is %q; only the Scheduler component starts nodes", object.Status.Phase)
		}
		return nil
	})
}

func (n Node) object() (*corev1.Node, error) {
	if n.Name == "" {
		n.Name = uniqueName("node")
	}
	node := &corev1.Node{ObjectMeta: named("", n.Name), Spec: corev1.NodeSpec{Taints: n.Taints}}
	node.Labels = map[string]string{corev1.LabelHostname: n.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	maps.Copy(node.Labels, n.Labels)

	capacity := map[corev1.ResourceName]string{"cpu": "1000", "memory": "4Ti", "ephemeral-storage": "4Ti", "pods": "1000"}
	maps.Copy(capacity, n.Capacity)
	node.Status.Capacity = corev1.ResourceList{}
	for name, text := range capacity {
		quantity, err := resource.ParseQuantity(text)
		if err != nil {
			return nil, fmt.Errorf("read the %s of node %s: %w", name, n.Name, err)
		}
		node.Status.Capacity[name] = quantity
	}
	node.Status.Allocatable = node.Status.Capacity
	return node, nil
}
