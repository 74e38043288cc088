// Package tools builds the programs that the tests run, each from the module under this folder
// that pins it.
//
// A program is built when it is first asked for. It goes into the user's cache folder, under a key
// made of everything that pins it, so all checkouts share it and a new pin never finds an old build.
package tools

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

// Tool is a program, and where its source is pinned.
type Tool struct {
	Name string
	// pins is the folder, beside this file, of the module that pins the program.
	pins string
	// main is an import path, or a folder of that module.
	main string
	// release is set for a program that people install by themselves. It is the module whose
	// pinned version such a copy must have.
	release string
}

// The programs.
var (
	Etcd              = Tool{Name: "etcd", pins: "cluster", main: "go.etcd.io/etcd/server/v3"}
	APIServer         = Tool{Name: "kube-apiserver", pins: "cluster", main: "k8s.io/kubernetes/cmd/kube-apiserver"}
	ControllerManager = Tool{Name: "kube-controller-manager", pins: "cluster", main: "k8s.io/kubernetes/cmd/kube-controller-manager"}
	Kubectl           = Tool{Name: "kubectl", pins: "cluster", main: "k8s.io/kubernetes/cmd/kubectl"}
	Scheduler         = Tool{Name: "scheduler", pins: "cluster", main: "./scheduler"}
	KWOK              = Tool{Name: "kwok", pins: "cluster", main: "sigs.k8s.io/kwok/cmd/kwok"}
	JobSet            = Tool{Name: "jobset", pins: "cluster", main: "sigs.k8s.io/jobset"}
	LWS               = Tool{Name: "lws", pins: "cluster", main: "sigs.k8s.io/lws/cmd"}
	MPIOperator       = Tool{Name: "mpi-operator", pins: "cluster", main: "./mpi-operator"}
	TrainingOperator  = Tool{Name: "training-operator", pins: "cluster", main: "./training-operator"}
	Trainer           = Tool{Name: "trainer", pins: "trainer", main: "./manager"}
	CertManager       = Tool{Name: "cert-manager", pins: "cluster", main: "./cert-manager"}
	Kueue             = Tool{Name: "kueue", pins: "kueue", main: "sigs.k8s.io/kueue/cmd/kueue"}
	KubeRay           = Tool{Name: "kuberay", pins: "kuberay", main: "./operator"}
	Helm              = Tool{Name: "helm", pins: "helm", main: "helm.sh/helm/v4/cmd/helm", release: "helm.sh/helm/v4"}
	Linter            = Tool{
		Name: "golangci-lint", pins: "golangci-lint",
		main:    "github.com/golangci/golangci-lint/v2/cmd/golangci-lint",
		release: "github.com/golangci/golangci-lint/v2",
	}
)

// The gang schedulers that only the full tests run. [All] leaves them out.
var (
	VolcanoScheduler   = Tool{Name: "vc-scheduler", pins: "volcano", main: "volcano.sh/volcano/cmd/scheduler"}
	VolcanoControllers = Tool{Name: "vc-controller-manager", pins: "volcano", main: "volcano.sh/volcano/cmd/controller-manager"}
	VolcanoWebhooks    = Tool{Name: "vc-webhook-manager", pins: "volcano", main: "volcano.sh/volcano/cmd/webhook-manager"}
	KAIScheduler       = Tool{Name: "kai-scheduler", pins: "kai", main: "github.com/kai-scheduler/KAI-scheduler/cmd/scheduler"}
	KAIBinder          = Tool{Name: "kai-binder", pins: "kai", main: "github.com/kai-scheduler/KAI-scheduler/cmd/binder"}
	KAIPodGrouper      = Tool{Name: "kai-podgrouper", pins: "kai", main: "github.com/kai-scheduler/KAI-scheduler/cmd/podgrouper"}
	KAIWebhooks        = Tool{Name: "kai-webhooks", pins: "kai", main: "./webhooks"}
)

// Optional lists the programs that are built only when a cluster asks for them.
func Optional() []Tool {
	return []Tool{VolcanoScheduler, VolcanoControllers, VolcanoWebhooks, KAIScheduler, KAIBinder, KAIPodGrouper, KAIWebhooks}
}

// Pinned describes a program that [All] leaves out, such as a peer in a benchmark. dir is the folder
// of the module that pins it, from the top of the checkout.
func Pinned(name, dir, main string) Tool {
	return Tool{Name: name, pins: filepath.Join("..", "..", dir), main: main}
}

// All lists every program that the tests need.
func All() []Tool {
	return []Tool{
		Etcd, APIServer, ControllerManager, Kubectl, Scheduler, KWOK,
		JobSet, LWS, MPIOperator, TrainingOperator, Trainer, CertManager, Kueue, KubeRay, Helm, Linter,
	}
}

// KubernetesDirEnv names a folder of ready-made programs, such as an older kube-apiserver,
// kube-controller-manager and kubectl. A program found there is used in place of the pinned one.
const KubernetesDirEnv = "MUSTER_TEST_KUBERNETES_DIR"

// Path returns the program's file. It builds the program if it has to, and reports on that to progress.
func (t Tool) Path(ctx context.Context, progress io.Writer) (string, error) {
	if dir := os.Getenv(KubernetesDirEnv); dir != "" {
		if _, err := os.Stat(filepath.Join(dir, APIServer.Name)); err != nil {
			return "", fmt.Errorf("%s: %w", KubernetesDirEnv, err)
		}
		if path := filepath.Join(dir, t.Name); exists(path) {
			return filepath.Abs(path)
		}
	}
	prefix, err := t.Prefix(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(prefix, "bin", t.Name)
	if exists(path) {
		return path, nil
	}
	if installed, ok := t.installed(ctx); ok {
		return installed, nil
	}
	if err := t.buildOnce(ctx, path, progress); err != nil {
		return "", fmt.Errorf("build %s: %w", t.Name, err)
	}
	return path, nil
}

// Prefix returns the program's folder in the cache. The program is bin/NAME under it, so a package
// manager can install a release there.
func (t Tool) Prefix(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	key, err := t.key(ctx)
	if err != nil {
		return "", fmt.Errorf("read the pins of %s: %w", t.Name, err)
	}
	return filepath.Join(cache, "muster", "tools", t.Name+"-"+key), nil
}

// Source returns the folder of a module, at the version that the program is built with.
func (t Tool) Source(ctx context.Context, module string) (string, error) {
	downloaded, err := t.download(ctx, module)
	return downloaded.Dir, err
}

// key is the version of a release, and otherwise a hash of the pins and of our own source.
func (t Tool) key(ctx context.Context) (string, error) {
	if t.release != "" {
		return t.pinnedVersion(ctx, t.release)
	}
	dir, err := t.moduleDir()
	if err != nil {
		return "", err
	}
	sources, err := filepath.Glob(filepath.Join(dir, t.main, "*.go"))
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, file := range append(sources, filepath.Join(dir, "go.mod")) {
		content, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		hash.Write(content)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6]), nil
}

// installed finds a copy on PATH that has the pinned version.
func (t Tool) installed(ctx context.Context) (string, bool) {
	if t.release == "" {
		return "", false
	}
	path, err := exec.LookPath(t.Name)
	if err != nil {
		return "", false
	}
	pinned, err := t.pinnedVersion(ctx, t.release)
	if err != nil {
		return "", false
	}
	out, err := exec.CommandContext(ctx, path, "version", "--short").Output()
	version, _, _ := strings.Cut(strings.TrimSpace(string(out)), "+")
	return path, err == nil && strings.TrimPrefix(version, "v") == strings.TrimPrefix(pinned, "v")
}

// buildOnce builds the program, unless another process does so first.
func (t Tool) buildOnce(ctx context.Context, path string, progress io.Writer) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	report := startReport(progress, t.Name)
	defer report.stop()
	lock, err := filelock.Wait(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if exists(path) {
		return nil
	}
	dir, err := t.moduleDir()
	if err != nil {
		return err
	}
	stamp, err := t.versionStamp(ctx)
	if err != nil {
		return err
	}
	// A build that is cut short must not leave half a program under the final name.
	if err := goBuild(ctx, dir, t.main, path+".new", stamp, report); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// versionStamp returns the linker flags without which Kubernetes calls itself v0.0.0-master.
func (t Tool) versionStamp(ctx context.Context) ([]string, error) {
	if t.pins != APIServer.pins {
		return nil, nil
	}
	kubernetes, err := t.download(ctx, "k8s.io/kubernetes")
	if err != nil {
		return nil, err
	}
	major, rest, _ := strings.Cut(strings.TrimPrefix(kubernetes.Version, "v"), ".")
	minor, _, _ := strings.Cut(rest, ".")
	var flags []string
	for _, pkg := range []string{"k8s.io/component-base/version", "k8s.io/client-go/pkg/version"} {
		flags = append(flags, "-X", pkg+".gitVersion="+kubernetes.Version, "-X", pkg+".gitMajor="+major, "-X", pkg+".gitMinor="+minor)
	}
	return flags, nil
}

// Muster builds the checkout's own binary into bin/. Go does nothing while the source is unchanged.
func Muster(ctx context.Context, progress io.Writer) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", "muster")
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	report := startReport(progress, "muster")
	defer report.stop()
	lock, err := filelock.Wait(ctx, path+".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := goBuild(ctx, root, "./cmd/muster", path, nil, report); err != nil {
		return "", fmt.Errorf("build muster: %w", err)
	}
	return path, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
