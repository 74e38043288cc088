//go:build linux

package realnode

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/muster-dev/muster/e2e/internal/filelock"
)

// A bundle is some packages, unpacked into one folder of the tool cache. Nothing is installed into the system.
type bundle struct {
	name     string
	packages []string
	// needs are the programs that unpack uses.
	needs  []string
	unpack func(ctx context.Context, dir string, packages []string) error
}

var (
	runtimeBundle = debianBundle("debian", "containerd", "runc", "containernetworking-plugins", "busybox-static")
	// baseBundle is the content of [BaseImage].
	baseBundle       = debianBundle("base", "libc6", "libc-bin", "dash", "busybox-static")
	kubernetesBundle = condaBundle("kubernetes", "kubernetes-node=1.34.3", "coredns=1.8.4")
	openMPI4Bundle   = condaBundle(string(OpenMPI4), "python=3.12", "openmpi=4.1.6", "mpi4py", "openssh")
	frameworksBundle = condaBundle(string(Frameworks), "python=3.12", "pytorch-cpu=2.10.0", "accelerate=1.13.0", "jax=0.10.2", "jaxlib=0.10.2=cpu*", "openmpi=5.0.11", "mpi4py", "openssh")
)

func debianBundle(name string, packages ...string) bundle {
	return bundle{name: name, packages: packages, needs: []string{"apt-get", "dpkg"}, unpack: unpackDebian}
}

func condaBundle(name string, packages ...string) bundle {
	return bundle{name: name, packages: packages, needs: []string{"micromamba"}, unpack: unpackConda}
}

// folder returns where the bundle is, and unpacks it first if no one has.
func (b bundle) folder(ctx context.Context, progress io.Writer) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256([]byte(strings.Join(b.packages, " ")))
	dir := filepath.Join(cache, "muster", "tools", fmt.Sprintf("node-%s-%x", b.name, key[:6]))
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return "", err
	}
	lock, err := filelock.Wait(ctx, dir+".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	for _, program := range b.needs {
		if _, err := exec.LookPath(program); err != nil {
			return "", fmt.Errorf("%s is not on PATH, and is needed to unpack %s", program, strings.Join(b.packages, ", "))
		}
	}
	fmt.Fprintln(progress, "Unpacking, once:", strings.Join(b.packages, ", "))
	// A download that is cut short must not leave half a bundle under the final name.
	partial := dir + ".new"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := b.unpack(ctx, partial, b.packages); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

func unpackDebian(ctx context.Context, dir string, packages []string) error {
	downloads, err := os.MkdirTemp("", "muster-packages-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(downloads)
	if err := run(ctx, downloads, "apt-get", append([]string{"download", "--quiet"}, packages...)...); err != nil {
		return fmt.Errorf("download Debian's packages, which may need \"apt-get update\" first: %w", err)
	}
	archives, err := filepath.Glob(filepath.Join(downloads, "*.deb"))
	if err != nil {
		return err
	}
	for _, archive := range archives {
		if err := run(ctx, downloads, "dpkg", "--extract", archive, dir); err != nil {
			return err
		}
	}
	return nil
}

// unpackConda writes into scripts and libraries the path at which pods see the frameworks. The other programs hold no path.
func unpackConda(ctx context.Context, dir string, packages []string) error {
	return run(ctx, "", "micromamba", append([]string{
		"create", "--quiet", "--yes", "--prefix", dir, "--relocate-prefix", frameworksPath, "--override-channels", "--channel", "conda-forge",
	}, packages...)...)
}

func run(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, out)
	}
	return nil
}
