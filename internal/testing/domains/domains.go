// Package domains makes pools of nodes, and groups of pods that must each stay in one. A node has room for one pod.
package domains

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/api"
)

const (
	// Key is the label of the pools.
	Key = "example.com/pool"
	// Namespace is that of all pods.
	Namespace = "default"
	device    = "example.com/device"
)

// Pools returns nodes. "a1 b2" gives a-0 in the pool a, and b-0 and b-1 in b.
func Pools(sizes string) (nodes []corev1.Node) {
	for pool := range strings.FieldsSeq(sizes) {
		for i := range int(pool[1] - '0') {
			nodes = append(nodes, corev1.Node{
				ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%c-%d", pool[0], i), Labels: map[string]string{Key: pool[:1]}},
				Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{device: resource.MustParse("1"), corev1.ResourcePods: resource.MustParse("9")}},
			})
		}
	}
	return nodes
}

func newPod(name, node string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: name, UID: types.UID(name)},
		Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{
			Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{device: resource.MustParse("1")}},
		}}},
	}
}

// Strangers returns a pod that is not Muster's on each of the nodes.
func Strangers(nodes ...string) (pods []*corev1.Pod) {
	for _, node := range nodes {
		pods = append(pods, newPod("on-"+node, node))
	}
	return pods
}

// Group describes pods that share a pool. They are called NAME-0 and so on.
type Group struct {
	Name      string
	Pods      int
	Exclusive bool
	Priority  int32
	// Marks says that the affinity asks for a label that victims can be given too.
	Marks bool
}

// Waiting returns all of the pods, without a node.
func (g Group) Waiting() []*corev1.Pod {
	return g.On(make([]string, g.Pods)...)
}

// On returns a pod on each of the nodes.
func (g Group) On(nodes ...string) (pods []*corev1.Pod) {
	for i, node := range nodes {
		pod := newPod(fmt.Sprint(g.Name, "-", i), node)
		pod.Labels = map[string]string{api.LabelManaged: "true", api.LabelWorkload: g.Name, api.LabelGroup: g.Name}
		pod.Spec.Priority = &g.Priority
		pod.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: Key, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{api.LabelGroup: g.Name}}},
		}}}
		if with := api.LabelWithPrefix + g.Name; g.Marks {
			pod.Labels[with] = api.WithMember
			pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].LabelSelector = &metav1.LabelSelector{
				MatchExpressions: []metav1.LabelSelectorRequirement{{Key: with, Operator: metav1.LabelSelectorOpExists}},
			}
		}
		if g.Exclusive {
			pod.Labels[api.LabelExclusive] = g.Name
			pod.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
				{TopologyKey: Key, NamespaceSelector: &metav1.LabelSelector{}, LabelSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
					{Key: api.LabelExclusive, Operator: metav1.LabelSelectorOpExists},
					{Key: api.LabelExclusive, Operator: metav1.LabelSelectorOpNotIn, Values: []string{g.Name}},
					{Key: api.LabelBesidePrefix + g.Name, Operator: metav1.LabelSelectorOpDoesNotExist},
				}}},
			}}
		}
		pods = append(pods, pod)
	}
	return pods
}
