package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestAPlaceholderSuggestsRendering(t *testing.T) {
	for rule, field := range map[string]string{"name-syntax": "metadata.name", "image-name": "$main.image", "pod-template": "$pod.serviceAccountName"} {
		ruletest.Run(t, rule, ruletest.ForKinds([]sample.Manifest{sample.Job, sample.JobSet, sample.PyTorchJob},
			ruletest.Pair{Name: field, Field: field, Bad: "a-${RUN}", Good: "a-1", Says: "may not have been rendered"}))
	}
}
