package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var queueStateRule = validation.Rule{
	ID: "queue-state", Severity: validation.Warning, Check: online(checkQueueState),
	Summary: "The workload's queue, in the gang scheduler or in Kueue, is missing or closed.",
	Remedy:  "Name another queue, or have this one created or opened.",
}

func checkQueueState(s *validation.Subject) field.ErrorList {
	return append(onThisCluster(checkSchedulerQueue)(s), checkLocalQueue(s)...)
}

func checkSchedulerQueue(s *validation.Subject) field.ErrorList {
	backend, _ := s.Backend()
	if backend = cmp.Or(backend, gang.BackendNamed(s.OwnBackend())); backend == nil || backend.Queues() == nil {
		return nil
	}
	queues, known := s.Cluster.SchedulerQueues(backend.Name())
	if !known {
		return nil
	}
	queue := s.SchedulerQueue()
	return unusableQueue(backend.Name()+" queue", cmp.Or(queue.Name, backend.Queues().Default), queue.Path, queues)
}

func checkLocalQueue(s *validation.Subject) field.ErrorList {
	queue := s.LocalQueue()
	if queue.Name == "" || s.OwnBackend() != "" {
		return nil
	}
	if queues, known := s.Cluster.LocalQueues(s.Meta.Namespace); known {
		return unusableQueue("LocalQueue", queue.Name, queue.Path, queues)
	}
	if slices.ContainsFunc(kueue.LocalQueueResources(), func(r schema.GroupVersionResource) bool { return !s.Cluster.Lacks(r) }) {
		return nil
	}
	return field.ErrorList{clusterFault(queue.Path, fmt.Sprintf("Kueue is not installed, so the queue %q has no effect", queue.Name))}
}

func unusableQueue(kind, name string, path *workload.Path, queues []facts.Queue) field.ErrorList {
	existing := make([]string, len(queues))
	for i, queue := range queues {
		existing[i] = queue.Name
	}
	i := slices.Index(existing, name)
	switch {
	case i < 0:
		return field.ErrorList{clusterFault(path, describeMissing(kind, name, existing))}
	case !queues[i].Closed:
		return nil
	}
	state := "closed"
	if reason := queues[i].Reason; reason != "" {
		state += " (" + reason + ")"
	}
	return field.ErrorList{clusterFault(path, fmt.Sprintf("the %s %q is %s, so nothing starts", kind, name, state))}
}
