package cluster

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/e2e/tools"
)

// Options choose what runs beside etcd and the API server.
type Options struct {
	Components []Component
	// Backend is the gang scheduler to run, and to name to Muster. It needs the Scheduler component.
	Backend *Backend
	// Nodes need the Scheduler component.
	Nodes []Node
	// CRDs are more files, or folders of files, with CustomResourceDefinitions.
	CRDs           []string
	APIServerFlags []string
	// NoMuster leaves Muster out, along with its CRD.
	NoMuster bool
	// MusterFlags follow the Deployment's own arguments to "muster serve", and so override them.
	MusterFlags []string
	// Progress is told of long builds, and of programs that die. The default is standard error.
	Progress io.Writer
}

// Cluster is a local cluster. Its fields are set once it has started.
type Cluster struct {
	// Config, Client, Clientset and the file Kubeconfig have an administrator's rights.
	Config     *rest.Config
	Client     client.WithWatch
	Clientset  kubernetes.Interface
	Kubeconfig string
	// Backend is that of the options, and is set from the start.
	Backend *Backend
	// Muster is the replica that Start ran, or nil.
	Muster *Muster

	options     Options
	dir         *workDir
	certificate certificate
	services    *serviceProxy
	apiServer   *Process
	muster      installation

	musterBinary struct {
		sync.Once
		path string
		err  error
	}

	mu        sync.Mutex
	stopped   bool
	processes []*Process
	// These two go by the name of a component.
	running          map[string][]*Process
	webhookAddresses map[string]netip.AddrPort
}

// New describes a cluster and starts nothing.
func New(options Options) *Cluster {
	if options.Progress == nil {
		options.Progress = os.Stderr
	}
	if options.Backend != nil {
		options = options.Backend.with(options)
	}
	return &Cluster{Backend: options.Backend, options: options, running: map[string][]*Process{}, webhookAddresses: map[string]netip.AddrPort{}}
}

// Tests is a [testing.M], or a wrapper that does more in the running cluster.
type Tests interface{ Run() int }

// Run starts the cluster, runs the tests, stops the cluster and returns the exit code. It keeps the
// logs of a run that failed. With -short it does nothing.
func (c *Cluster) Run(m Tests) int {
	flag.Parse()
	if testing.Short() {
		fmt.Println("skipped: these tests start a cluster")
		return 0
	}
	ctx, stop := InterruptContext()
	defer stop()
	if err := c.Start(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "start the cluster:", err)
		return 1
	}
	defer c.Stop()

	finished := make(chan int, 1)
	go func() { finished <- m.Run() }()
	select {
	case <-ctx.Done():
		return 130
	case code := <-finished:
		if code != 0 {
			c.keepLogs()
		}
		return code
	}
}

// InterruptContext returns a context that ends on Ctrl-C, or when the process is asked to end.
func InterruptContext() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// Start builds what is missing and returns when the cluster is ready. The context bounds the start
// alone. After an error, nothing is left running.
func (c *Cluster) Start(ctx context.Context) (err error) {
	log.SetLogger(logr.Discard())
	if err := c.Build(ctx); err != nil {
		return err
	}
	if c.dir, err = newWorkDir(); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{c.startControlPlane, c.installAllCRDs, c.startAll} {
		if err := step(ctx); err != nil {
			if ctx.Err() == nil {
				c.keepLogs()
			}
			c.Stop()
			return err
		}
	}
	return nil
}

// Build builds the programs that the cluster lacks. Start calls it before the first process, so
// that no deadline runs while Go compiles.
func (c *Cluster) Build(ctx context.Context) error {
	needed := []tools.Tool{tools.Etcd, tools.APIServer}
	for _, component := range c.options.Components {
		if !component.crdsOnly {
			needed = append(needed, component.programs...)
		}
	}
	for _, tool := range needed {
		if _, err := tool.Path(ctx, c.options.Progress); err != nil {
			return err
		}
	}
	if c.options.NoMuster {
		return nil
	}
	_, err := c.buildMuster(ctx)
	return err
}

// installAllCRDs comes before the controllers: the garbage collector looks for new kinds only
// every 30 seconds.
func (c *Cluster) installAllCRDs(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.CreateCRDs(ctx, c.options.CRDs...) })
	for _, component := range c.options.Components {
		group.Go(func() error { return c.prepare(ctx, component) })
	}
	if !c.options.NoMuster {
		group.Go(func() error { return c.installMuster(ctx) })
	}
	return group.Wait()
}

func (c *Cluster) startAll(ctx context.Context) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for _, component := range c.options.Components {
		group.Go(func() error { return c.run(groupCtx, component) })
	}
	for _, node := range c.options.Nodes {
		group.Go(func() error { return c.CreateNode(groupCtx, node) })
	}
	if !c.options.NoMuster {
		c.Muster = c.newMuster("muster")
		group.Go(func() error { return c.Muster.start(groupCtx, nil) })
	}
	if err := group.Wait(); err != nil || c.options.NoMuster {
		return err
	}
	return c.awaitMuster(ctx, probeNamespace)
}

// Stop kills every process and removes the cluster's files. It may be called twice.
func (c *Cluster) Stop() {
	c.mu.Lock()
	processes, stopped := c.processes, c.stopped
	c.stopped = true
	c.mu.Unlock()
	if stopped || c.dir == nil {
		return
	}
	for _, process := range slices.Backward(processes) {
		process.Kill()
	}
	if c.services != nil {
		c.services.close()
	}
	c.dir.remove()
}

var errStopped = errors.New("the cluster has stopped")
