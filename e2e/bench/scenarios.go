package main

import (
	"context"
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	lws "sigs.k8s.io/lws/api/leaderworkerset/v1"

	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
)

// A step is what a webhook is asked to do.
type step string

const (
	defaulting step = "default"
	validation step = "validate"
	podStep    step = "pod"
)

const (
	kindJobSet = "JobSet"
	kindLWS    = "LeaderWorkerSet"
)

// The scenarios that targets are set for.
const (
	typicalDefault    = "JobSet, typical: default"
	typicalValidation = "JobSet, typical: validate"
	scriptValidation  = "JobSet, 40-line script: validate"
	scriptDefault     = "JobSet, 40-line script: default"
	updateDefault     = "JobSet, update: default"
	jobSetPod         = "JobSet pod"
	lwsPod            = "LeaderWorkerSet pod"
)

// A scenario is one recorded review.
type scenario struct {
	name string
	// kind is the workload's, also for a pod.
	kind string
	step step
	body []byte
	// untouched is a pod before its kind's own webhook has changed it.
	untouched []byte
}

// scenarios are the reviews to time, and those that check a side first.
type scenarios struct {
	good   []scenario
	broken []scenario
}

func (s scenarios) named(name string) scenario {
	for _, candidate := range s.good {
		if candidate.name == name {
			return candidate
		}
	}
	panic("no scenario is called " + name)
}

// recording is a pass of samples through the API server.
type recording struct {
	scenarios
	lab      *lab
	recorder *review.Recorder
}

// recordWith runs work while the enabled namespace is being recorded.
func (l *lab) recordWith(ctx context.Context, work func(*recording) error) (scenarios, error) {
	recorder, err := review.Record(ctx, l.Client, enabledNamespace)
	if err != nil {
		return scenarios{}, err
	}
	r := &recording{lab: l, recorder: recorder}
	err = errors.Join(work(r), recorder.Stop(ctx))
	return r.scenarios, err
}

// record creates and updates a workload of each kind, and waits for the controllers' pods.
func (l *lab) record(ctx context.Context) (scenarios, error) {
	return l.recordWith(ctx, func(r *recording) error {
		err := errors.Join(
			r.createAndUpdate(ctx, ", typical", payload.JobSet("typical", payload.Typical)),
			r.create(ctx, ", 40-line script", payload.ScriptedJobSet("script")),
			r.create(ctx, ", small", payload.JobSet("small", payload.Small)),
			r.create(ctx, ", large", payload.JobSet("large", payload.Large)),
			r.createAndUpdate(ctx, "", payload.LeaderWorkerSet("serve", payload.Typical)),
		)
		for _, workload := range payload.OtherKinds(payload.Typical) {
			err = errors.Join(err, r.createAndUpdate(ctx, "", workload))
		}
		if err != nil {
			return err
		}
		return errors.Join(r.pod(ctx, jobSetPod, kindJobSet, "typical-role0-0-3-"), r.pod(ctx, lwsPod, kindLWS, "serve-0-3"), r.faults(ctx))
	})
}

func (r *recording) create(ctx context.Context, suffix string, workload client.Object) error {
	workload.SetNamespace(enabledNamespace)
	pair, err := r.recorder.Create(ctx, workload)
	return errors.Join(err, r.keep(workload, suffix, pair))
}

func (r *recording) createAndUpdate(ctx context.Context, suffix string, workload client.Object) error {
	if err := r.create(ctx, suffix, workload); err != nil {
		return err
	}
	pair, err := r.recorder.Relabel(ctx, workload)
	return errors.Join(err, r.keep(workload, ", update", pair))
}

func (r *recording) keep(workload client.Object, suffix string, pair review.Pair) error {
	kind, err := r.lab.Client.GroupVersionKindFor(workload)
	for _, s := range []scenario{{step: defaulting, body: pair.Mutating}, {step: validation, body: pair.Validating}} {
		s.kind, s.name = kind.Kind, fmt.Sprintf("%s%s: %s", kind.Kind, suffix, s.step)
		r.good = append(r.good, s)
	}
	return err
}

func (r *recording) pod(ctx context.Context, name, kind, podName string) (err error) {
	s := scenario{name: name, kind: kind, step: podStep}
	key := review.Key{Stage: review.Last, Operation: admissionv1.Create, Kind: "Pod", Name: podName}
	if s.body, err = r.recorder.Await(ctx, key); err != nil {
		return err
	}
	key.Stage = review.First
	s.untouched, err = r.recorder.Find(key)
	r.good = append(r.good, s)
	return err
}

// unevenSubgroups is a fault that LeaderWorkerSet's own webhook finds.
const unevenSubgroups = "uneven-subgroups"

func (r *recording) faults(ctx context.Context) error {
	fault := func(name, kind string, workload client.Object) error {
		workload.SetNamespace(enabledNamespace)
		pair, err := r.recorder.Create(ctx, workload, client.DryRunAll)
		r.broken = append(r.broken, scenario{name: name, kind: kind, step: validation, body: pair.Validating})
		return err
	}
	uneven := payload.LeaderWorkerSet(unevenSubgroups, payload.Typical)
	uneven.Spec.LeaderWorkerTemplate.SubGroupPolicy = &lws.SubGroupPolicy{SubGroupSize: new(int32(7))}
	err := fault(unevenSubgroups, kindLWS, uneven)
	for name, set := range payload.Broken() {
		err = errors.Join(err, fault(name, kindJobSet, set))
	}
	return err
}
