package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/workload"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// The plain manifests need helm, so e2e/operations checks those.
func TestChartFilesAreCurrent(t *testing.T) {
	t.Chdir("..")
	generated, err := chartFiles()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range generated {
		if diff := cmp.Diff(header+string(want), read(t, path)); diff != "" {
			t.Errorf("%s is stale; run \"go generate ./deploy\" (-want +got):\n%s", path, diff)
		}
	}
}

// The chart lists these by hand, because each needs a right that only its controller has.
func TestMatchConditionKnowsEveryKindThatMakesJobs(t *testing.T) {
	template := read(t, "../chart/templates/_webhooks.tpl")
	for _, kind := range workload.Kinds() {
		row := fmt.Sprintf("{'kind': '%s', 'group': '%s', 'resource': '%s',", kind.Kind, kind.Group, kind.Resource)
		if kind.MakesJobs && !strings.Contains(template, row) {
			t.Errorf("muster.condition.notChildJob has no row %s", row)
		}
	}
}
