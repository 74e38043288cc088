package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestImageName(t *testing.T) {
	ruletest.Run(t, "image-name", []ruletest.Pair{
		{Name: "capitals", Of: sample.Job, Field: "$main.image", Bad: "team/Trainer:1", Good: "team/trainer:V1"},
		{Name: "placeholder", Of: sample.Job, Field: "$main.image", Bad: "${IMAGE}", Good: "localhost:5000/trainer"},
		{Name: "empty tag", Of: sample.Job, Field: "$main.image", Bad: `"trainer:"`, Good: "trainer:1.0-a"},
	})
}
