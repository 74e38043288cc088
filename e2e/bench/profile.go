package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/discovery"

	"github.com/muster-dev/muster/e2e/internal/usage"
)

const profileSeconds = 5

var notInFileName = regexp.MustCompile(`\W+`)

// profileDuring saves Muster's CPU and allocation profiles while it repeats work, if -profile is set.
func (l *lab) profileDuring(ctx context.Context, name string, work func() error) error {
	if l.profileDir == "" {
		return nil
	}
	group, profiling := errgroup.WithContext(ctx)
	for kind, endpoint := range map[string]string{"cpu": "profile", "allocs": "allocs"} {
		group.Go(func() error {
			return l.saveProfile(profiling, name+" "+kind, fmt.Sprintf("%s?seconds=%d", endpoint, profileSeconds))
		})
	}
	saved := make(chan error, 1)
	go func() { saved <- group.Wait() }()
	for profiling.Err() == nil {
		if err := work(); err != nil {
			return err
		}
	}
	return <-saved
}

// profileHeap saves what Muster's heap holds, if -profile is set.
func (l *lab) profileHeap(ctx context.Context, name string) error {
	if l.profileDir == "" {
		return nil
	}
	return l.saveProfile(ctx, name+" heap", "heap?gc=1")
}

// profileRollout saves the CPU profiles of Muster and the API server for the next seconds, if -profile is set.
func (l *lab) profileRollout(ctx context.Context, column string) error {
	if l.profileDir == "" {
		return nil
	}
	var group errgroup.Group
	group.Go(func() error {
		return l.saveProfile(ctx, column+" muster cpu", fmt.Sprint("profile?seconds=", profileSeconds))
	})
	group.Go(func() error {
		server, err := discovery.NewDiscoveryClientForConfig(l.Config)
		if err != nil {
			return err
		}
		profile, err := server.RESTClient().Get().AbsPath("/debug/pprof/profile").Param("seconds", strconv.Itoa(profileSeconds)).DoRaw(ctx)
		if err != nil {
			return err
		}
		return l.writeProfile(column+" apiserver cpu", profile)
	})
	return group.Wait()
}

func (l *lab) writeProfile(name string, profile []byte) error {
	if err := os.MkdirAll(l.profileDir, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(l.profileDir, notInFileName.ReplaceAllString(name, "-")+".pprof"), profile, 0o600)
}

func (l *lab) saveProfile(ctx context.Context, name, endpoint string) error {
	return usage.Get(ctx, http.DefaultClient, fmt.Sprintf("http://%s/debug/pprof/%s", l.pprof, endpoint), func(body io.Reader) error {
		profile, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		return l.writeProfile(name, profile)
	})
}
