package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
	"github.com/muster-dev/muster/e2e/tools"
)

// The sides' names, which head the columns.
const (
	floor      = "floor"
	leanFloor  = "lean floor"
	muster     = "Muster"
	jobSetOwn  = "JobSet's own"
	lwsOwn     = "LWS's own"
	gatekeeper = "Gatekeeper"
	kyverno    = "Kyverno"
)

// A side is a running webhook server.
type side struct {
	name     string
	process  usage.Process
	endpoint *review.Endpoint
	// paths are what the API server would call for each step.
	paths map[step][]string
	// kind is set if the side knows only one.
	kind string
	// onlyFault is set for a kind's own webhook. It is the broken sample that the side must refuse.
	onlyFault string
	allowsAll bool
}

func (s side) serves(c scenario) bool {
	return len(s.paths[c.step]) > 0 && (s.kind == "" || s.kind == c.kind)
}

// body is the review as this side would meet it in the chain of webhooks.
func (s side) body(c scenario) []byte {
	if c.step == podStep && s.onlyFault != "" {
		return c.untouched
	}
	return c.body
}

// sender returns a function that sends the reviews, one after another.
func (s side) sender(reviews ...scenario) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, c := range reviews {
			for _, path := range s.paths[c.step] {
				if _, err := s.endpoint.Post(ctx, path, s.body(c)); err != nil {
					return fmt.Errorf("send %q to %s: %w", c.name, s.name, err)
				}
			}
		}
		return nil
	}
}

// withSides runs work in a cluster where every side has given the right answers.
func (b *bench) withSides(ctx context.Context, work func(*lab, scenarios, []side) error) error {
	components := []cluster.Component{cluster.Controllers, cluster.JobSet, cluster.LWS, cluster.MPIOperator.CRDsOnly(), cluster.TrainingOperator.CRDsOnly()}
	return b.inLab(ctx, components, func(l *lab) error {
		recorded, err := l.record(ctx)
		if err != nil {
			return fmt.Errorf("record reviews: %w", err)
		}
		sides, err := l.startSides(ctx, recorded)
		if err != nil {
			return err
		}
		return work(l, recorded, sides)
	})
}

func (l *lab) startSides(ctx context.Context, recorded scenarios) (sides []side, err error) {
	for _, starter := range []struct {
		name  string
		start func(context.Context) (side, error)
	}{
		{floor, l.allowing("/allow")},
		{leanFloor, l.allowing("/lean")},
		{muster, l.freshMuster},
		{jobSetOwn, l.upstream("jobset", kindJobSet, "jobsets", payload.LongName)},
		{lwsOwn, l.upstream("lws", kindLWS, "leaderworkersets", unevenSubgroups)},
		{gatekeeper, l.startGatekeeper},
		{kyverno, l.startKyverno},
	} {
		if starter.name != muster && !l.sides.MatchString(starter.name) {
			continue
		}
		progress("Starting and checking %s", starter.name)
		s, err := starter.start(ctx)
		if s.name = starter.name; err == nil {
			// A policy engine takes a while to load its policies.
			err = cluster.Poll(ctx, "its answers are right", func(ctx context.Context) error { return s.verify(ctx, recorded) })
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		sides = append(sides, s)
	}
	return sides, nil
}

func (l *lab) freshMuster(ctx context.Context) (side, error) {
	if err := l.restartMuster(ctx); err != nil {
		return side{}, err
	}
	endpoint, err := review.Muster(ctx, l.Cluster)
	return side{name: muster, process: l.muster(), endpoint: endpoint, paths: map[step][]string{
		defaulting: {review.MutateWorkloads}, validation: {review.ValidateWorkloads}, podStep: {review.MutatePods},
	}}, err
}

// allowing starts a floor, which answers every step on one path.
func (l *lab) allowing(path string) func(context.Context) (side, error) {
	return func(ctx context.Context) (side, error) {
		address := cluster.FreeAddress()
		args := []string{fmt.Sprint("-port=", address.Port()), "-cert-dir=" + l.dir}
		process, err := l.spawn(ctx, floor+"-"+path[1:], tools.Pinned(floor, ".", "./e2e/bench/floor"), args)
		if err != nil {
			return side{}, err
		}
		endpoint, err := review.NewEndpoint(address, review.Host, l.certificate.Cert)
		paths := map[step][]string{defaulting: {path}, validation: {path}, podStep: {path}}
		return side{process: process, endpoint: endpoint, paths: paths, allowsAll: true}, err
	}
}

// spawn runs a program until the cluster stops, and builds it first if it has to.
func (l *lab) spawn(ctx context.Context, name string, tool tools.Tool, args []string, env ...string) (usage.Process, error) {
	path, err := tool.Path(ctx, os.Stderr)
	if err != nil {
		return 0, err
	}
	process, err := l.StartProcess(name, path, args, env...)
	if err != nil {
		return 0, err
	}
	return usage.Process(process.PID()), nil
}

// upstream finds the webhooks of a controller that the cluster runs already.
func (l *lab) upstream(program, kind, resource, fault string) func(context.Context) (side, error) {
	return func(ctx context.Context) (side, error) {
		s, err := l.registered(ctx, program+"-", resource)
		if err != nil {
			return side{}, err
		}
		s.kind, s.onlyFault = kind, fault
		s.process, err = usage.Child(program)
		return s, err
	}
}

// registered returns the side that the webhook configurations with a prefix have for a resource and for pods.
func (l *lab) registered(ctx context.Context, prefix, resource string) (s side, err error) {
	var mutating registrationv1.MutatingWebhookConfigurationList
	var validating registrationv1.ValidatingWebhookConfigurationList
	if err := errors.Join(l.Client.List(ctx, &mutating), l.Client.List(ctx, &validating)); err != nil {
		return side{}, err
	}
	s.paths = map[step][]string{}
	add := func(step step, resource, name string, rules []registrationv1.RuleWithOperations, config registrationv1.WebhookClientConfig) {
		matches := slices.ContainsFunc(rules, func(r registrationv1.RuleWithOperations) bool { return slices.Contains(r.Resources, resource) })
		if matches && strings.HasPrefix(name, prefix) && config.URL != nil {
			err = errors.Join(err, s.route(step, config))
		}
	}
	for _, configuration := range mutating.Items {
		for _, hook := range configuration.Webhooks {
			add(defaulting, resource, configuration.Name, hook.Rules, hook.ClientConfig)
			add(podStep, "pods", configuration.Name, hook.Rules, hook.ClientConfig)
		}
	}
	for _, configuration := range validating.Items {
		for _, hook := range configuration.Webhooks {
			add(validation, resource, configuration.Name, hook.Rules, hook.ClientConfig)
		}
	}
	if len(s.paths[defaulting]) == 0 || len(s.paths[validation]) == 0 {
		err = errors.Join(err, fmt.Errorf("the webhooks for %s are only %v", resource, s.paths))
	}
	return s, err
}

func (s *side) route(step step, config registrationv1.WebhookClientConfig) error {
	location, err := url.Parse(*config.URL)
	if err != nil {
		return err
	}
	address, err := netip.ParseAddrPort(location.Host)
	if err != nil {
		return err
	}
	s.paths[step] = append(s.paths[step], location.Path)
	s.endpoint, err = review.NewEndpoint(address, review.Host, config.CABundle)
	return err
}
