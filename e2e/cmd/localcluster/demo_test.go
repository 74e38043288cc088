package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/tools"
)

func TestDemo(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a cluster")
	}
	root, err := tools.Root()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	var transcript strings.Builder
	if err := demo(t.Context(), &transcript); err != nil {
		t.Fatalf("%v\n%s", err, &transcript)
	}
	for pattern, want := range map[string]int{
		`(?s)only 3 pods can join.*\[launcher-nodes\].*builds Kubernetes from source`:           1,
		`spec\.replicatedJobs\[0\]\.template\.spec\.template\.spec\.containers\[0\]\.resources`: 1,
		`(?m) 4 +JobSet$`: 1,
		`(?m) [0-3] +scheduler-plugins-scheduler +<none> +Pending$`:    gangSize,
		`(?m) [0-3] +scheduler-plugins-scheduler +gpu-[0-3] +Running$`: gangSize,
	} {
		if got := len(regexp.MustCompile(pattern).FindAllString(transcript.String(), -1)); got != want {
			t.Errorf("%s matches %d times, want %d, in\n%s", pattern, got, want, &transcript)
		}
	}
}
