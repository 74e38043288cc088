package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const (
	validationsFile  = "e2e/bench/validations.yaml"
	validationsTable = "Server CPU for one validation, with Kyverno's ten rules in a policy, µs"
	withValidations  = "Muster with them"
	largeValidation  = "JobSet, large: validate"
)

// measureValidations times one Muster with and without the policy, in turns with Kyverno. Its own rules stay on.
func measureValidations(ctx context.Context, b *bench) error {
	chosen := b.sides
	b.sides = regexp.MustCompile(kyverno)
	defer func() { b.sides = chosen }()
	return b.withSides(ctx, func(l *lab, recorded scenarios, sides []side) error {
		loaded := sides[0]
		loaded.name = withValidations
		return interleave(l.rounds, slices.Insert(sides, 1, loaded), func(s side) error {
			if s.name != kyverno {
				if err := l.setValidations(ctx, s, recorded); err != nil {
					return err
				}
			}
			// Each side has been idle since its last turn, and the figures are those of a burst.
			if _, err := saturate(ctx, l.slice, s.sender(recorded.named(typicalValidation))); err != nil {
				return err
			}
			for _, name := range []string{typicalValidation, largeValidation} {
				each, err := s.cpuPerCall(ctx, l.slice, recorded.named(name))
				if err != nil {
					return err
				}
				l.figures.add(validationsTable, name, s.name, microseconds(each))
			}
			return nil
		})
	})
}

// setValidations waits until each broken sample is refused by the validation of its name, or none is.
func (l *lab) setValidations(ctx context.Context, s side, recorded scenarios) error {
	path, err := inCheckout(validationsFile)
	if err != nil {
		return err
	}
	policies, err := cluster.ReadManifests(path)
	if err != nil {
		return err
	}
	wanted := s.name == withValidations
	if wanted {
		err = l.ensure(ctx, policies[0])
	} else {
		err = client.IgnoreNotFound(l.Client.Delete(ctx, policies[0]))
	}
	if err != nil {
		return err
	}
	err = cluster.Poll(ctx, "the policy has taken effect", func(ctx context.Context) error {
		for _, c := range recorded.broken {
			if _, err := s.admit(ctx, c); c.kind == kindJobSet && strings.Contains(fmt.Sprint(err), "/"+c.name+"]") != wanted {
				return fmt.Errorf("the sample with the fault %s gets: %w", c.name, err)
			}
		}
		return nil
	})
	return errors.Join(err, s.verify(ctx, recorded), l.muster().AwaitQuiet(ctx))
}
