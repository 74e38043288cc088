// Package filelock locks files between processes. The kernel releases a lock when its holder dies.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// ErrHeld says that someone else holds the lock.
var ErrHeld = errors.New("the lock is held")

// Try takes the lock, or returns ErrHeld. Closing the file releases it.
func Try(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, ErrHeld
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return file, nil
}

// Wait takes the lock as soon as it is free. Closing the file releases it.
func Wait(ctx context.Context, path string) (file *os.File, err error) {
	err = wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) {
		if file, err = Try(path); errors.Is(err, ErrHeld) {
			return false, nil
		}
		return true, err
	})
	return file, err
}
