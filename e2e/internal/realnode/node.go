//go:build linux

// Package realnode adds one node with a real kubelet, containerd and CoreDNS to a local cluster.
//
// The node runs as an unprivileged user, in user, mount, network and pid namespaces of its own. It sees the machine's
// files read-only, and keeps its own in memory. Its network has no route out: one tunnel leads to the API server, and
// another from there to the kubelet and the pods.
//
// It has no cgroups, so no limit is enforced. It has no kube-proxy, so pods can use only headless Services.
package realnode

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/realnode/tunnel"
	"github.com/muster-dev/muster/e2e/tools"
)

const (
	// Name is the node's name.
	Name = "node"
	// GPU is a resource of which the node has 32, with no device behind them.
	GPU = "nvidia.com/gpu"
)

var podNetwork = netip.MustParsePrefix("10.244.0.0/24")

//go:embed config
var configs embed.FS

// Options returns those of a cluster that the node can join, with some more components. Muster is left to its chart.
func Options(components ...cluster.Component) cluster.Options {
	return cluster.Options{
		NoMuster:   true,
		Components: append([]cluster.Component{cluster.Controllers.WithFlags("--controllers=root-ca-cert-publisher"), cluster.SchedulerWithoutKWOK}, components...),
		// The API server calls a webhook's pod, and not its Service's address.
		APIServerFlags: []string{"--enable-aggregator-routing", "--kubelet-preferred-address-types=InternalIP"},
	}
}

// Node is one that is ready to start.
type Node struct {
	// Init is the program that runs the node. With no arguments, it only checks that it can.
	Init string
	// Images are imported as the node starts. It can pull none.
	Images Images
	// Process is set once it has started. All of the node ends with it.
	Process *cluster.Process

	shares []string
	tunnel net.Listener
}

// Prepare checks the machine, and unpacks what the tool cache lacks. Its error is one line if the machine cannot run a node.
func Prepare(ctx context.Context, progress io.Writer) (*Node, error) {
	root, err := tools.Root()
	if err != nil {
		return nil, err
	}
	n := &Node{Init: filepath.Join(root, "bin", "nodeinit")}
	if err := run(ctx, root, "go", "build", "-o", n.Init, "./e2e/internal/realnode/nodeinit"); err != nil {
		return nil, err
	}
	if out, err := exec.CommandContext(ctx, n.Init).CombinedOutput(); err != nil {
		return nil, errors.New(cmp.Or(string(bytes.TrimSpace(out)), err.Error()))
	}
	for _, b := range []bundle{runtimeBundle, kubernetesBundle, frameworksBundle, openMPI4Bundle} {
		dir, err := b.folder(ctx, progress)
		if err != nil {
			return nil, err
		}
		n.shares = append(n.shares, b.name+"="+dir)
	}
	base, err := baseBundle.folder(ctx, progress)
	if err != nil {
		return nil, err
	}
	n.Images, err = ownImages(ctx, base)
	return n, err
}

// Start joins a cluster that was made with [Options], and returns when the node is Ready.
func (n *Node) Start(ctx context.Context, c *cluster.Cluster) (err error) {
	files, sockets := filepath.Join(c.Dir(), "node-files"), filepath.Join(c.Dir(), "node-sockets")
	if err := n.writeFiles(files, c); err != nil {
		return err
	}
	if err := n.openTunnels(sockets, c); err != nil {
		return err
	}
	args := slices.Concat(n.shares, []string{"files=" + files, "sockets=" + sockets})
	if n.Process, err = c.StartProcess(Name, n.Init, args, "PATH="+os.Getenv("PATH")); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-n.Process.Exited()
		cancel()
	}()
	return cluster.Poll(ctx, "the node is Ready, with its GPUs", func(ctx context.Context) error { return offerGPUs(ctx, c) })
}

// offerGPUs adds them to the node's capacity, and succeeds once a kubelet that is Ready has made them allocatable.
func offerGPUs(ctx context.Context, c *cluster.Cluster) error {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: Name}}
	if err := c.Client.Status().Patch(ctx, node, client.RawPatch(types.MergePatchType, []byte(`{"status":{"capacity":{"`+GPU+`":"32"}}}`))); err != nil {
		return err
	}
	if gpus := node.Status.Allocatable[GPU]; gpus.IsZero() || !slices.ContainsFunc(node.Status.Conditions, isReady) {
		return fmt.Errorf("it has %s GPUs, and the conditions %v", &gpus, node.Status.Conditions)
	}
	return nil
}

func isReady(condition corev1.NodeCondition) bool {
	return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
}

// Stop returns when the node's last process has ended.
func (n *Node) Stop() {
	if n.Process != nil {
		n.Process.Stop()
	}
	if n.tunnel != nil {
		_ = n.tunnel.Close()
	}
}

// writeFiles lets every user read them, since the node is another one. The cluster's folder keeps strangers out.
func (n *Node) writeFiles(dir string, c *cluster.Cluster) error {
	fixed, err := fs.Sub(configs, "config")
	if err != nil {
		return err
	}
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{Name: {Server: "https://" + cluster.APIServerIP.String(), CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{Name: {Token: c.Config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{Name: {Cluster: Name, AuthInfo: Name}},
		CurrentContext: Name,
	})
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, fixed); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "kubeconfig"), kubeconfig, 0o644), n.Images.write(filepath.Join(dir, "images.tar")))
}

func (n *Node) openTunnels(dir string, c *cluster.Cluster) (err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	socket := filepath.Join(dir, tunnel.ToAPIServer)
	if n.tunnel, err = net.Listen("unix", socket); err != nil {
		return err
	}
	go tunnel.Serve(n.tunnel, func(net.Conn) (net.Conn, error) {
		return net.Dial("tcp", strings.TrimPrefix(c.Config.Host, "https://"))
	})
	c.RouteNetwork(podNetwork, func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
		return tunnel.Dial(ctx, filepath.Join(dir, tunnel.ToNode), address)
	})
	return errors.Join(os.Chmod(dir, 0o777), os.Chmod(socket, 0o666))
}
