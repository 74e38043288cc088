package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/sync/errgroup"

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

func (l *lab) saveProfile(ctx context.Context, name, endpoint string) error {
	if err := os.MkdirAll(l.profileDir, 0o750); err != nil {
		return err
	}
	return usage.Get(ctx, http.DefaultClient, fmt.Sprintf("http://%s/debug/pprof/%s", l.pprof, endpoint), func(body io.Reader) error {
		profile, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(l.profileDir, notInFileName.ReplaceAllString(name, "-")+".pprof"), profile, 0o600)
	})
}
