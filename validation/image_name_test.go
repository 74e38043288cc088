package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestImageName(t *testing.T) {
	testPairs(t, "image-name", []pair{
		{name: "capitals", of: sample.Job, field: "$main.image", bad: "team/Trainer:1", good: "team/trainer:V1"},
		{name: "placeholder", of: sample.Job, field: "$main.image", bad: "${IMAGE}", good: "localhost:5000/trainer"},
		{name: "empty tag", of: sample.Job, field: "$main.image", bad: `"trainer:"`, good: "trainer:1.0-a"},
	})
}
