package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

// imageFor packs the test's own binary. e2e/operations runs the real one from its image.
func imageFor(t *testing.T, arch string) v1.Image {
	t.Helper()
	image, err := buildImage(arch, must(os.Executable()))
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPushedIndexGivesEachArchitectureItsImage(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag := must(name.NewTag(server.Listener.Addr().String() + "/team/muster:1"))

	if err := push(tag, []v1.Image{imageFor(t, "amd64"), imageFor(t, "arm64")}); err != nil {
		t.Fatal(err)
	}
	for _, arch := range []string{"amd64", "arm64"} {
		image := must(remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch})))
		if err := validate.Image(image); err != nil {
			t.Error(err)
		}
		config := must(image.ConfigFile())
		got := []string{config.Architecture, config.Config.User, config.Config.Entrypoint[0]}
		if diff := cmp.Diff([]string{arch, "65532:65532", "/muster"}, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestSameBinaryGivesSameDigest(t *testing.T) {
	if first, second := must(imageFor(t, "amd64").Digest()), must(imageFor(t, "amd64").Digest()); first != second {
		t.Errorf("digests differ: %s and %s", first, second)
	}
}

func TestManifestsRunTheLocalImage(t *testing.T) {
	if !strings.Contains(string(must(os.ReadFile("../manifests/muster.yaml"))), `image: "`+localName+`"`) {
		t.Errorf("the manifests do not run %s", localName)
	}
}

func TestBadArguments(t *testing.T) {
	script := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(script, []byte("#!/bin/sh\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"REGISTRY/REPOSITORY:TAG": {"-push=muster"},
		"single -arch":            {"-binary=" + script},
		"read the binary":         {"-binary=" + script, "-arch=amd64"},
	} {
		if err := run(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("run(%q) = %v, want an error with %q", args, err, want)
		}
	}
}
