package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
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
