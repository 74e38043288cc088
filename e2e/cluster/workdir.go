package cluster

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/muster-dev/muster/e2e/internal/filelock"
)

const (
	workDirPattern = "muster-cluster-*"
	workDirLock    = "in-use"
)

// workDir holds a cluster's data, credentials and logs, and is locked while the cluster lives.
type workDir struct {
	root string
	lock *os.File
}

func newWorkDir() (*workDir, error) {
	removeAbandonedWorkDirs()
	root, err := os.MkdirTemp("", workDirPattern)
	if err != nil {
		return nil, err
	}
	dir := &workDir{root: root}
	// The lock gets its name only once it is held, so no one takes the folder for abandoned.
	if dir.lock, err = filelock.Try(dir.path("new")); err != nil {
		return nil, err
	}
	return dir, errors.Join(os.Rename(dir.path("new"), dir.path(workDirLock)), os.Mkdir(dir.path("logs"), 0o700))
}

// removeAbandonedWorkDirs cleans up after tests that panicked or were killed.
func removeAbandonedWorkDirs() {
	locks, _ := filepath.Glob(filepath.Join(os.TempDir(), workDirPattern, workDirLock))
	for _, path := range locks {
		if lock, err := filelock.Try(path); err == nil {
			(&workDir{root: filepath.Dir(path), lock: lock}).remove()
		}
	}
}

func (d *workDir) path(name ...string) string {
	return filepath.Join(d.root, filepath.Join(name...))
}

func (d *workDir) write(name string, content []byte) (path string, err error) {
	return d.path(name), os.WriteFile(d.path(name), content, 0o600)
}

func (d *workDir) remove() {
	_ = os.RemoveAll(d.root) // What is left goes when the next cluster starts.
	_ = d.lock.Close()
}
