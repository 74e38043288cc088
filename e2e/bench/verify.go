package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/e2e/internal/payload"
)

// verify checks that the side does the work that it is about to be timed for.
func (s side) verify(ctx context.Context, recorded scenarios) error {
	for _, c := range recorded.good {
		if !s.serves(c) {
			continue
		}
		if err := s.verifyGood(ctx, c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	for _, c := range recorded.broken {
		if s.allowsAll || !s.serves(c) || s.onlyFault != "" && s.onlyFault != c.name {
			continue
		}
		if _, err := s.admit(ctx, c); !errors.Is(err, errRefused) {
			return errors.Join(fmt.Errorf("the sample with the fault %s was not refused", c.name), err)
		}
	}
	return nil
}

func (s side) verifyGood(ctx context.Context, c scenario) error {
	result, err := s.admit(ctx, c)
	switch {
	case err != nil || s.allowsAll:
		return err
	case c.name == typicalDefault && s.onlyFault == "":
		return hasDefaults(result.object)
	case c.step == podStep && s.name != jobSetOwn && !result.patched: // JobSet changes few pods.
		return errors.New("the pod got no patch")
	}
	return nil
}

var errRefused = errors.New("refused")

type admitted struct {
	object  []byte
	patched bool
}

// admit returns the object with the side's patches applied.
func (s side) admit(ctx context.Context, c scenario) (result admitted, err error) {
	var sent admissionv1.AdmissionReview
	if err := json.Unmarshal(s.body(c), &sent); err != nil {
		return admitted{}, err
	}
	result.object = sent.Request.Object.Raw
	for _, path := range s.paths[c.step] {
		answer, err := s.endpoint.Ask(ctx, path, s.body(c))
		if err != nil {
			return admitted{}, err
		}
		if !answer.Allowed {
			return admitted{}, fmt.Errorf("%w: %s", errRefused, answer.Result.Message)
		}
		if len(answer.Patch) == 0 {
			continue
		}
		patch, err := jsonpatch.DecodePatch(answer.Patch)
		if err == nil {
			result.object, err = patch.Apply(result.object)
		}
		if result.patched = true; err != nil {
			return admitted{}, fmt.Errorf("apply the patch: %w", err)
		}
	}
	return result, nil
}

// hasDefaults looks for the five defaults that Muster and both policy engines are to set.
func hasDefaults(object []byte) error {
	var set jobset.JobSet
	if err := json.Unmarshal(object, &set); err != nil {
		return err
	}
	job := set.Spec.ReplicatedJobs[0].Template.Spec
	pod := job.Template.Spec
	for field, ok := range map[string]bool{
		"ttlSecondsAfterFinished": ptr.Deref(set.Spec.TTLSecondsAfterFinished, 0) == payload.TTLSeconds,
		"backoffLimit":            ptr.Deref(job.BackoffLimit, 0) == payload.BackoffLimit,
		"enableServiceLinks":      !ptr.Deref(pod.EnableServiceLinks, true),
		"nodeSelector":            pod.NodeSelector[payload.PoolLabel] == payload.Pool,
		"imagePullPolicy":         pod.Containers[0].ImagePullPolicy == corev1.PullAlways,
	} {
		if !ok {
			return fmt.Errorf("%s did not get its default", field)
		}
	}
	return nil
}
