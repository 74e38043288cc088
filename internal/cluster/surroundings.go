package cluster

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/policy"
)

func (s *snapshotReader) readSurroundings(ctx context.Context, needs diagnosis.Needs) {
	defer s.reads.Wait()
	read := func(needed bool, read func()) {
		if needed {
			s.reads.Go(read)
		}
	}
	read(needs.Nodes, func() { s.readNodes(ctx) })
	read(needs.Claims, func() {
		fill(ctx, s, &s.Claims, "persistentvolumeclaims", s.typed.CoreV1().PersistentVolumeClaims(s.namespace).List, "", whole)
	})
	read(needs.Quotas, func() { s.readQuotas(ctx, needs.RuntimeClasses) })
	read(needs.Policies, func() { s.readPolicies(ctx) })
	read(needs.Kueue, func() { s.readKueue(ctx) })
	s.reads.Go(func() { s.readSchedulers(ctx, needs.GangBackends) })
	for _, reference := range needs.References {
		s.reads.Go(func() { s.lookUp(ctx, reference) })
	}
}

func (s *snapshotReader) readNodes(ctx context.Context) {
	const lifetime = 15 * time.Second
	if s.Now.After(s.nodesExpire) {
		list, err := s.typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{ResourceVersion: "0"})
		if err != nil {
			s.addGap("nodes", err)
			return
		}
		s.nodes, s.nodesExpire = list.Items, s.Now.Add(lifetime)
	}
	s.Nodes = diagnosis.List[corev1.Node]{Items: s.nodes, Read: true}
}

// readQuotas also reads what adds to a pod's charge, if there is a quota to charge it to.
func (s *snapshotReader) readQuotas(ctx context.Context, runtimeClasses bool) {
	core := s.typed.CoreV1()
	if fill(ctx, s, &s.Quotas, "resourcequotas", core.ResourceQuotas(s.namespace).List, "", whole); len(s.Quotas.Items) == 0 {
		return
	}
	s.Defaults.LimitRanges = outcome[*corev1.LimitRange](s, "limitranges")(listEach(ctx, core.LimitRanges(s.namespace).List, "", same[*corev1.LimitRange])).Items
	if runtimeClasses {
		s.Defaults.RuntimeClasses = outcome[*nodev1.RuntimeClass](s, "runtimeclasses")(listEach(ctx, s.typed.NodeV1().RuntimeClasses().List, "", same[*nodev1.RuntimeClass])).Items
	}
}

func same[T any](object T) (T, error) {
	return object, nil
}

func (s *snapshotReader) readPolicies(ctx context.Context) {
	admitter := admission.Admitter{Catalog: s.catalog}
	valid, _, err := s.Reader.Policies(ctx)
	if err == nil {
		admitter.Policies, err = policy.NewSet("", valid)
	}
	if client.IgnoreNotFound(err) != nil { // Muster need not be installed.
		s.addGap(PolicyResource.GroupResource().String(), err)
	} else if admitter.Policies.NeedsNamespace() {
		if admitter.NamespaceLabels, err = s.NamespaceLabels(ctx, s.namespace); err != nil {
			s.addGap("namespaces", err)
		}
	}
	s.Snapshot.Policies = admitter.Match(s.Snapshot.Workload)
}

// readKueue uses whichever version the cluster prefers. The fields that are read are the same in all.
func (s *snapshotReader) readKueue(ctx context.Context) {
	mapping, err := s.Mapper.RESTMapping(schema.GroupKind{Group: kueue.Group, Kind: "Workload"})
	if s.NoKueue = err != nil; s.NoKueue {
		return
	}
	objects := func(resource string) dynamic.ResourceInterface {
		return s.dynamic.Resource(mapping.Resource.GroupVersion().WithResource(resource)).Namespace(s.namespace)
	}
	fill(ctx, s, &s.Admissions, "workloads."+kueue.Group, objects("workloads").List, kueue.OwnerLabel+"="+string(s.Subject().Meta.UID), converted)
	fill(ctx, s, &s.LocalQueues, "localqueues."+kueue.Group, objects("localqueues").List, "", converted)
}

func (s *snapshotReader) readSchedulers(ctx context.Context, backends []string) {
	s.Schedulers = map[string]diagnosis.Scheduler{}
	for _, name := range backends {
		backend, scheduler := gang.BackendNamed(name), diagnosis.Scheduler{}
		podGroups := backend.PodGroupResource()
		if _, err := s.Mapper.KindFor(podGroups); err != nil { // A scheduler that is not installed has no PodGroups.
			s.Schedulers[name] = diagnosis.Scheduler{PodGroups: diagnosis.List[diagnosis.PodGroup]{Read: true}}
			continue
		}
		fill(ctx, s, &scheduler.PodGroups, podGroups.GroupResource().String(), s.dynamic.Resource(podGroups).Namespace(s.namespace).List, "",
			func(object *unstructured.Unstructured) (diagnosis.PodGroup, error) {
				spec, err := backend.ReadPodGroup(object)
				return diagnosis.PodGroup{Name: object.GetName(), MinMember: int64(spec.Min), Queue: spec.Queue, Status: backend.ReadStatus(object)}, err
			})
		if queues := backend.Queues(); queues != nil {
			fill(ctx, s, &scheduler.Queues, queues.Resource.GroupResource().String(), s.dynamic.Resource(queues.Resource).List, "",
				func(queue *unstructured.Unstructured) (facts.Queue, error) { return trimQueue(queues, queue), nil })
		}
		s.Schedulers[name] = scheduler
	}
}

// lookUp asks for metadata only, and keeps nothing but whether the object exists.
func (s *snapshotReader) lookUp(ctx context.Context, reference diagnosis.Reference) {
	objects := s.metadata.Resource(corev1.SchemeGroupVersion.WithResource(reference.Resource)).Namespace(s.namespace)
	switch _, err := objects.Get(ctx, reference.Name, metav1.GetOptions{}); {
	case apierrors.IsNotFound(err):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Missing = append(s.Missing, reference)
	case err != nil:
		s.addGap(reference.Resource, err)
	}
}
