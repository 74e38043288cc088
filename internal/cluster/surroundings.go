package cluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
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
		fill(ctx, s, &s.Claims, "persistentvolumeclaims", s.typed.CoreV1().PersistentVolumeClaims(s.scope).List, "", whole)
	})
	read(needs.Allocations, func() { s.readAllocations(ctx) })
	read(needs.Quotas, func() { s.readQuotas(ctx, needs.RuntimeClasses) })
	read(needs.Policies, func() { s.readPolicies(ctx) })
	read(needs.Kueue, func() { s.readKueue(ctx) })
	s.reads.Go(func() { s.readSchedulers(ctx, needs.GangBackends) })
	for _, reference := range needs.References {
		s.reads.Go(func() { s.lookUp(ctx, reference) })
	}
}

// readQuotas also reads what adds to a pod's charge, if there is a quota to charge it to.
func (s *snapshotReader) readQuotas(ctx context.Context, runtimeClasses bool) {
	core := s.typed.CoreV1()
	if fill(ctx, s, &s.Quotas, "resourcequotas", core.ResourceQuotas(s.scope).List, "", whole); len(s.Quotas.Items) == 0 {
		return
	}
	s.Defaults.LimitRanges = outcome[*corev1.LimitRange](s, "limitranges")(listFor(ctx, s, "limitranges", core.LimitRanges(s.scope).List, "", same[*corev1.LimitRange])).Items
	if runtimeClasses {
		s.Defaults.RuntimeClasses = outcome[*nodev1.RuntimeClass](s, "runtimeclasses")(listFor(ctx, s, "runtimeclasses", s.typed.NodeV1().RuntimeClasses().List, "", same[*nodev1.RuntimeClass])).Items
	}
}

func same[T any](object T) (T, error) {
	return object, nil
}

func (s *snapshotReader) readPolicies(ctx context.Context) {
	if s.forServer() {
		s.Snapshot.Policies = s.survey.served(s.Snapshot.Workload)
		return
	}
	policies, err := once(s.survey, "policies", func() (policy.Set, error) {
		valid, _, err := s.Reader.Policies(ctx)
		if err != nil {
			return policy.Set{}, err
		}
		return policy.NewSet("", valid)
	})
	admitter := admission.Admitter{Catalog: s.catalog, Policies: policies}
	if client.IgnoreNotFound(err) != nil { // Muster need not be installed.
		s.addGap(PolicyResource.GroupResource().String(), err)
	} else if admitter.Policies.NeedsNamespace() {
		if admitter.NamespaceLabels, err = s.namespaceLabels(ctx); err != nil {
			s.addGap("namespaces", err)
		}
	}
	s.Snapshot.Policies = admitter.Match(s.Snapshot.Workload)
}

func (s *snapshotReader) namespaceLabels(ctx context.Context) (map[string]string, error) {
	byName, err := once(s.survey, "namespaces", func() (byName map[string]map[string]string, err error) {
		byName = map[string]map[string]string{}
		if s.scope != metav1.NamespaceAll {
			byName[s.scope], err = s.NamespaceLabels(ctx, s.scope)
			return byName, err
		}
		return byName, eachInPages(ctx, s.typed.CoreV1().Namespaces().List, "", func(namespace *corev1.Namespace) error {
			byName[namespace.Name] = namespace.Labels
			return nil
		})
	})
	return byName[s.namespace], err
}

// readKueue uses whichever version the cluster prefers. The fields that are read are the same in all.
func (s *snapshotReader) readKueue(ctx context.Context) {
	mapping, err := s.Mapper.RESTMapping(schema.GroupKind{Group: kueue.Group, Kind: "Workload"})
	if s.NoKueue = err != nil; s.NoKueue {
		return
	}
	objects := func(resource string) dynamic.ResourceInterface {
		return s.dynamic.Resource(mapping.Resource.GroupVersion().WithResource(resource)).Namespace(s.scope)
	}
	fill(ctx, s, &s.Admissions, "workloads."+kueue.Group, objects("workloads").List, kueue.OwnerLabel+"="+string(s.Subject().Meta.UID), converted)
	fill(ctx, s, &s.LocalQueues, "localqueues."+kueue.Group, objects("localqueues").List, "", converted)
}

func (s *snapshotReader) readSchedulers(ctx context.Context, backends []string) {
	s.Schedulers = map[string]diagnosis.Scheduler{}
	for _, name := range backends {
		backend, served := gang.Served(gang.BackendNamed(name), func(resource schema.GroupVersionResource) bool {
			_, err := s.Mapper.KindFor(resource)
			return err != nil
		})
		podGroups, scheduler := backend.PodGroupResource(), diagnosis.Scheduler{}
		if !served { // A scheduler that is not installed has no PodGroups.
			s.Schedulers[name] = diagnosis.Scheduler{PodGroups: diagnosis.List[diagnosis.PodGroup]{Read: true}}
			continue
		}
		fill(ctx, s, &scheduler.PodGroups, podGroups.GroupResource().String(), s.dynamic.Resource(podGroups).Namespace(s.scope).List, "",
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
	if s.forServer() && reference.Resource != "serviceaccounts" {
		return
	}
	switch exists, err := s.exists(ctx, reference); {
	case err != nil:
		s.addGap(reference.Resource, err)
	case !exists:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Missing = append(s.Missing, reference)
	}
}

func (s *snapshotReader) exists(ctx context.Context, reference diagnosis.Reference) (bool, error) {
	objects := s.metadata.Resource(corev1.SchemeGroupVersion.WithResource(reference.Resource)).Namespace(s.scope)
	if s.survey == nil || s.forServer() {
		_, err := objects.Get(ctx, reference.Name, metav1.GetOptions{})
		return err == nil, client.IgnoreNotFound(err)
	}
	names, err := listFor(ctx, s, reference.Resource, objects.List, "", func(object *metav1.PartialObjectMetadata) (string, error) { return object.Name, nil })
	return slices.Contains(names, reference.Name), err
}
